// Any bytes are merged into sums, or are refused and change nothing.
//
// Mutation cannot find the checksum. So the first byte chooses valid sums, each
// further eleven edit one of their words, and the checksum is made anew.

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "designs.h"
#include "numerics/random.h"

namespace scorequant::fuzz {
namespace {

struct ValidSums {
  test::Analysis analysis;
  test::Sources sources;
  std::vector<char> bytes;
  test::Design waiting = {};  // For the sums of a later pass.
};

api::Options FewRows() { return QuickDesign().Set("kept_rows", 30); }

// Tallies, histograms, kept rows, and the bins of rules.
std::vector<ValidSums> EachKindOfSums() {
  std::vector<ValidSums> all;
  const auto add = [&all](const test::Analysis& analysis,
                          const test::Sources& sources) {
    test::Sums sums = test::SumsOf(analysis, sources, FewRows());
    all.push_back({analysis, sources, test::BytesOf(sums)});
    return sums;
  };
  add(test::PlainAnalysis(), {{"signal", SomeRows({"x", "w"}, 0)},
                              {"top", SomeRows({"x", "w"}, 100)}});

  const test::Sums binned = add(test::PlainAnalysis(), {});
  const std::array<double, 4> edges = {0, 1, 2, 3};
  const std::array<double, 3> yields = {50, 30, 20};
  for (const char* source : {"signal", "top"}) {
    api::Check(sq_sums_add_histogram, binned, source, edges.data(),
               yields.data(), yields.data(), 3);
  }
  all.back().bytes = test::BytesOf(binned);

  const test::Sources sources = test::Simulation{.rows = 60}.Plane();
  const test::Analysis plane =
      test::PlainAnalysis().Set("on", test::Texts{"x", "y"});
  const test::Sources two = {*sources.find("signal"), *sources.find("top")};
  const auto waiting =
      api::Make<test::Design>(sq_design_create, add(plane, two), 3, FewRows());
  const auto later = api::Make<test::Sums>(sq_design_next_pass, waiting);
  test::AddAll(later, two);
  all.push_back({plane, two, test::BytesOf(later), waiting});
  return all;
}

void EditWord(std::span<const uint8_t> edit, std::vector<uint64_t>& words) {
  const int64_t place = (edit[0] + 256 * edit[1]) % std::ssize(words);
  const auto word = words.begin() + place;
  uint64_t given = 0;
  std::memcpy(&given, &edit[3], sizeof given);
  switch (edit[2] % 6) {
    case 0:
      *word = given;
      break;
    case 1:
      *word += static_cast<int8_t>(edit[3]);
      break;
    case 2:
      *word ^= uint64_t{edit[3]} << edit[4] % 8 * 8;
      break;
    case 3:
      *word = words[given % words.size()];
      break;
    case 4:
      words.insert(word, given);
      break;
    default:
      words.erase(word);
  }
}

std::vector<uint64_t> EditedWords(const std::vector<char>& bytes,
                                  std::span<const uint8_t> edits) {
  std::vector<uint64_t> words(bytes.size() / sizeof(uint64_t) - 1);
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint64_t));
  for (; edits.size() >= 11 && !words.empty(); edits = edits.subspan(11)) {
    EditWord(edits, words);
  }
  uint64_t checksum = 0;
  for (size_t k = 0; k < words.size(); ++k) checksum += Hash(words[k], k);
  words.push_back(checksum);
  return words;
}

void MergeEdited(const ValidSums& valid, std::span<const uint8_t> edits) {
  const std::vector<uint64_t> words = EditedWords(valid.bytes, edits);
  const test::Sums sums = test::SumsOf(valid.analysis, {}, FewRows());
  const std::vector<char> empty = test::BytesOf(sums);
  if (!Accepted([&] {
        api::Check(sq_sums_merge_bytes, sums, words.data(),
                   static_cast<int64_t>(words.size() * sizeof(uint64_t)));
      })) {
    Require(edits.size() >= 11, "sums without an edit are merged");
    return Require(test::BytesOf(sums) == empty, "a refusal changes nothing");
  }
  const std::vector<char> bytes = test::BytesOf(sums);
  api::Check(sq_sums_merge_bytes, test::SumsOf(valid.analysis, {}, FewRows()),
             bytes.data(), std::ssize(bytes));
  if (valid.waiting == nullptr) {
    return TryDesign(sums, valid.sources, 3, FewRows().Set("resamples", 0));
  }
  Accepted([&] {
    api::Make<test::Design>(sq_design_resume, valid.waiting, sums, nullptr);
  });
}

}  // namespace
}  // namespace scorequant::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto all = scorequant::fuzz::EachKindOfSums();
  if (size == 0) return 0;
  scorequant::fuzz::MergeEdited(all[data[0] % all.size()],
                                {data + 1, size - 1});
  return 0;
}
