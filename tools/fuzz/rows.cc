// Any numbers in a simulation give a design of each shape, or a refusal.
//
// Three bytes choose the request, and each further five edit a run of cells.

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>

#include "designs.h"

namespace scorequant::fuzz {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr auto kOddNumbers = std::to_array<double>(
    {0,           -0.0,       1,
     -1,          0.5,        2,
     1 + 0x1p-52, 1e-8,       1e8,
     -1e8,        1e-30,      1e30,
     1e-150,      1e150,      1e-300,
     5e-324,      1.7e308,    -1.7e308,
     kInfinity,   -kInfinity, std::numeric_limits<double>::quiet_NaN()});

void EditRun(std::span<const uint8_t> edit, test::Sources& sources) {
  test::Rows& rows = std::next(sources.begin(), edit[0] % 3)->second;
  const int column = edit[1] % static_cast<int>(rows.names.size());
  const double number = kOddNumbers[edit[2] % kOddNumbers.size()];
  const int64_t first = edit[3] % 2 == 0 ? 0 : edit[3] % rows.size();
  for (int64_t i = first; i < std::min(first + edit[4], rows.size()); ++i) {
    double& cell = rows.at(i, column);
    const std::array results = {number, cell * number, cell + number};
    cell = results[edit[0] / 3 % results.size()];
  }
}

void DesignEdited(std::span<const uint8_t> bytes) {
  test::Sources sources = test::Simulation{.rows = 60}.Plane();
  for (size_t at = 3; at + 5 <= bytes.size(); at += 5) {
    EditRun(bytes.subspan(at, 5), sources);
  }
  constexpr std::array kShapes = {"edges", "grid", "tree", "cells", "auto"};
  const size_t shape = bytes[0] % kShapes.size();
  const test::Analysis analysis = shape == 0   ? test::SearchAnalysis()
                                  : shape == 4 ? test::ChannelAnalysis()
                                               : test::PlaneAnalysis();
  api::Options options = QuickDesign().Set("shape", kShapes[shape]);
  if ((bytes[2] & 1) != 0) options.Set("kept_rows", 50);
  if ((bytes[2] & 2) != 0) options.Set("smoothing", 0);
  if ((bytes[2] & 4) != 0) options.Set("min_bin_effective_rows", 0);
  // Resamples repeat the search, and unsmoothed, many bins are slow to prove.
  if ((bytes[2] & 24) != 0) options.Set("resamples", 0);
  const int bins =
      shape == 0 && (bytes[2] & 2) == 0 ? bytes[1] % 6 : 1 + bytes[1] % 4;
  test::Sums sums;
  if (Accepted([&] { sums = test::SumsOf(analysis, sources, options); })) {
    TryDesign(sums, sources, bins, options);
  }
}

}  // namespace
}  // namespace scorequant::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= 3) scorequant::fuzz::DesignEdited({data, size});
  return 0;
}
