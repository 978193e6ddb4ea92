// A design of each shape, which takes paths that the tiny ones of calls.h do
// not.

#ifndef SCOREQUANT_TESTS_HARDENING_SEARCHES_H_
#define SCOREQUANT_TESTS_HARDENING_SEARCHES_H_

#include <string>
#include <vector>

#include "design/analyses.h"

namespace scorequant::test {

struct Search {
  static constexpr int kBins = 4;

  std::string name;
  Analysis analysis;
  Sources sources;
  api::Options options;
};

inline std::vector<Search> EverySearch(int64_t rows) {
  const Sources sources = Simulation{.rows = rows}.Plane();
  const auto search = [&](const char* shape, const Analysis& analysis) {
    api::Options options;
    options.Set("shape", shape).Set("resamples", 2);
    return Search{shape, analysis, sources,
                  options.Set("min_bin_effective_rows", 3)};
  };
  return {search("edges", SearchAnalysis()), search("grid", PlaneAnalysis()),
          search("tree", PlaneAnalysis()), search("cells", PlaneAnalysis()),
          search("auto", ChannelAnalysis())};
}

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_HARDENING_SEARCHES_H_
