// Host threads that share handles, and the library's own threads.

#include <gtest/gtest.h>

#include <barrier>
#include <thread>

#include "hardening/calls.h"
#include "hardening/searches.h"

namespace scorequant::test {
namespace {

constexpr int kHostThreads = 4;

// What `work` gives on each of several threads that start together.
std::vector<std::string> OnHostThreads(const std::function<std::string()>& work,
                                       int count = kHostThreads) {
  std::vector<std::string> results(count);
  std::barrier start(count);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (std::string& result : results) {
    threads.emplace_back([&] {
      start.arrive_and_wait();
      result = work();
    });
  }
  for (std::thread& thread : threads) thread.join();
  return results;
}

// The threads come first, so that they race for what is made on first use.
TEST(Sharing, EveryCallGivesEachThreadTheSameAnswer) {
  const Inputs in;
  for (size_t position = 0, count = CallCount(); position < count; ++position) {
    const auto work = [&] { return OutcomeOf(in, position); };
    const std::vector<std::string> results = OnHostThreads(work);
    EXPECT_EQ(results, std::vector(kHostThreads, work())) << position;
  }
}

// Everything that passes over the rows, on a table of several chunks.
std::string FitAndEvaluate(const api::Table& table, int64_t rows,
                           const api::Options& options) {
  const auto partition =
      api::Make<api::Partition>(sq_partition_create, table, 4, options);
  Bins labels(rows);
  api::Check(sq_partition_labels, partition, labels.data(), rows);
  sq_table* parts[2] = {};
  api::Check(sq_table_split, table, 0.5, options, &parts[0], &parts[1]);
  const api::Table training(parts[0]);
  const api::Table held_out(parts[1]);
  std::string text =
      api::Make<api::Report>(sq_partition_report, partition).Json() +
      api::Make<api::Report>(sq_rule_evaluate,
                             api::Make<api::Rule>(sq_partition_rule, partition),
                             held_out, held_out, 0.9, options)
          .Json();
  for (const auto function : {sq_templates_report, sq_certify_labels}) {
    text +=
        api::Make<api::Report>(function, table, labels.data(), rows, 4, options)
            .Json();
  }
  return text;
}

TEST(Sharing, ThreadedCallsOnOneTableGiveTheSerialAnswer) {
  constexpr int64_t kRows = 20000;
  const api::Table line = MakeTable(GaussianSample(kRows, 1, 1));
  const api::Table plane = MakeTable(GaussianSample(kRows, 2, 2));
  std::vector<std::pair<api::Table, api::Options>> requests = {
      {line, api::Options()},
      {plane, api::Options()},
      {plane, api::Options().Set("min_bin_rows", 4950)},
      {plane, api::Options().Set("criterion", "profiled").Set("interest", 0)}};
  for (auto& request : requests) {
    api::Options& options = request.second.Set("restarts", 3).Set("swaps", 2);
    const auto work = [&] {
      return FitAndEvaluate(request.first, kRows, options);
    };
    const std::string serial = work();
    options.Set("threads", 3);
    EXPECT_EQ(OnHostThreads(work), std::vector(kHostThreads, serial));
  }
}

// The rows are too many to keep, so several features take a second pass.
TEST(Sharing, ThreadedDesignsOfEachShapeGiveTheSerialAnswer) {
  for (Search& search : EverySearch(300)) {
    api::Options& options = search.options.Set("kept_rows", 100);
    const auto design_of = [&](const Sums& sums) {
      const auto first =
          api::Make<Design>(sq_design_create, sums, Search::kBins, options);
      return ReportOf(Finished(first, search.sources)).Json();
    };
    const std::string serial =
        design_of(SumsOf(search.analysis, search.sources, options));
    options.Set("threads", 3);
    const Sums shared = SumsOf(search.analysis, search.sources, options);
    EXPECT_EQ(OnHostThreads([&] { return design_of(shared); }, 2),
              std::vector(2, serial))
        << search.name;
  }
}

TEST(Sharing, ThreadsFillSumsAsOneDoes) {
  constexpr int64_t kRowsOfTwoChunks = 300000;
  const Sources sources = {
      {"top", Simulation().Draw(kRowsOfTwoChunks, 2000, 0, 1)}};
  const auto filled_by = [&](int threads) {
    return BytesOf(SumsOf(PlainAnalysis(), sources,
                          api::Options().Set("threads", threads)));
  };
  EXPECT_TRUE(filled_by(2) == filled_by(1));
}

}  // namespace
}  // namespace scorequant::test
