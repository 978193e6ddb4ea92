// Finds things in a page's text.

#ifndef SCOREQUANT_TESTS_PAGE_MARKUP_H_
#define SCOREQUANT_TESTS_PAGE_MARKUP_H_

#include <string>
#include <string_view>
#include <vector>

namespace scorequant::test {

// Each stretch between `start` and the next `end`.
inline std::vector<std::string> AllBetween(std::string_view text,
                                           std::string_view start,
                                           std::string_view end) {
  std::vector<std::string> found;
  for (size_t at = text.find(start); at != text.npos;
       at = text.find(start, at)) {
    at += start.size();
    found.emplace_back(text.substr(at, text.find(end, at) - at));
  }
  return found;
}

inline std::string Between(std::string_view text, std::string_view start,
                           std::string_view end) {
  return AllBetween(text, start, end).at(0);
}

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_PAGE_MARKUP_H_
