#include "data/classes.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "data/names.h"
#include "io/error.h"
#include "io/number.h"

namespace scorequant::cli {
namespace {

constexpr size_t kMaxClasses = 1024;

// 1, 1.0 and 1.000e+00 are one class.
std::string ClassCell(const RowStream& rows, size_t chosen) {
  std::string cell = rows.Cell(chosen);
  const auto number = ParseNumber(cell);
  if (cell.empty() || cell == "NA" || (number && !std::isfinite(*number))) {
    rows.FailAt(chosen, "the class is missing");
  }
  if (number && std::abs(*number) < 0x1p53 && *number == std::floor(*number)) {
    return Text(static_cast<int64_t>(*number));
  }
  return cell;
}

}  // namespace

Classes::Classes(Session& session, RowStream rows, const Names& model) {
  std::string found;  // Each distinct cell, ended by NUL.
  session.ranks.Together([&] {
    for (std::set<std::string> seen; rows.Next();) {
      const auto [cell, added] = seen.insert(ClassCell(rows, 0));
      if (added) found += *cell + '\0';
      if (seen.size() > kMaxClasses) {
        rows.FailAt(0, Text("there are more than ", kMaxClasses, " classes"));
      }
    }
  });
  for (const std::string& part : session.ranks.Gather(found)) {
    for (size_t at = 0; at < part.size(); at = part.find('\0', at) + 1) {
      numbers_[part.c_str() + at] = 0;
    }
  }
  const Names stated = ParseList(session.arguments.class_names);
  if (!stated.empty()) {
    if (const auto stray = Assign(stated)) {
      Fail("the class ", Quoted(*stray), " is not one of --class-names ",
           Listed(stated), ", nor a number from 0 to ", stated.size() - 1);
    }
  } else if (model.empty() || Assign(model)) {
    Sort();
    ordered_ = ordered_ && model.empty();
  }
}

std::optional<std::string> Classes::Assign(const Names& names) {
  names_ = names;
  const bool by_name = std::ranges::any_of(numbers_, [&](const auto& entry) {
    return MatchStem(entry.first, names).has_value();
  });
  for (auto& [cell, number] : numbers_) {
    number =
        (by_name ? MatchStem(cell, names) : ParsePlain<int>(cell)).value_or(-1);
    if (number < 0 || number >= std::ssize(names)) return cell;
  }
  return std::nullopt;
}

void Classes::Sort() {
  names_.clear();
  for (const auto& entry : numbers_) names_.push_back(entry.first);
  std::ranges::stable_sort(names_, {}, [](const std::string& name) {
    return ParseNumber(name).value_or(HUGE_VAL);
  });
  for (int c = 0; c < std::ssize(names_); ++c) {
    numbers_[names_[c]] = c;
    ordered_ = ordered_ && names_[c] == Text(c);
  }
}

int Classes::Of(const RowStream& rows, size_t chosen) const {
  const auto found = numbers_.find(ClassCell(rows, chosen));
  if (found == numbers_.end()) rows.FailAt(chosen, "the file has changed");
  return found->second;
}

}  // namespace scorequant::cli
