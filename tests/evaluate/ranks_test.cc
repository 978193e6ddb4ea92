#include <gtest/gtest.h>

#include <barrier>
#include <cstring>
#include <thread>

#include "classified.h"

namespace scorequant::test {
namespace {

constexpr int kRankCount = 3;

// Threads stand for ranks. The middle one has no rows.
struct Meeting {
  std::barrier<> barrier{kRankCount};
  std::array<const void*, kRankCount> sent{};
};
struct Member {
  Meeting* meeting;
  int rank;
};

int32_t GatherAmongThreads(const void* send, void* receive, int64_t bytes,
                           void* user_data) {
  const auto [meeting, rank] = *static_cast<Member*>(user_data);
  meeting->sent[rank] = send;
  meeting->barrier.arrive_and_wait();
  for (int from = 0; from < kRankCount; ++from) {
    std::memcpy(static_cast<char*>(receive) + from * bytes, meeting->sent[from],
                bytes);
  }
  meeting->barrier.arrive_and_wait();
  return 0;
}

struct Outcome {
  api::Report evaluation;
  int64_t held_out_rows = 0;
};

Outcome EvaluateRows(const Classified& events, int64_t begin, int64_t end,
                     api::Options options) {
  options.SetDoubles("fractions", events.fractions)
      .SetInts("classes",
               {events.classes.begin() + begin, events.classes.begin() + end});
  const auto table_of = [&](const Sample& sample) {
    return api::Make<api::Table>(
        sq_table_create, sample.scores.data() + 2 * begin, end - begin, 2, 2, 1,
        sample.weights.data() + begin, options);
  };
  const api::Table table = table_of(events.estimated);
  const api::Table truth = table_of(events.exact);
  const api::Table held_out = SplitOf(table, 0.3).held_out;
  return {api::Make<api::Report>(sq_labels_evaluate, table,
                                 events.labels.data() + begin, end - begin, 4,
                                 truth, 0.95, options),
          api::Make<api::Report>(sq_table_report, held_out, nullptr)
              .Int("local_rows")};
}

TEST(Ranks, EvaluateAndSplitAsOneProcessDoes) {
  const Classified events(1000, 1);
  const std::array<int64_t, kRankCount + 1> bounds = {0, 105, 105, 1000};
  std::array<Outcome, kRankCount> outcomes;
  Meeting meeting;
  std::vector<std::jthread> threads;
  threads.reserve(kRankCount);
  for (int rank = 0; rank < kRankCount; ++rank) {
    threads.emplace_back([&, rank] {
      Member member{&meeting, rank};
      const api::Options options;
      api::Check(sq_options_set_ranks, options, rank, kRankCount,
                 GatherAmongThreads, &member);
      outcomes[rank] =
          EvaluateRows(events, bounds[rank], bounds[rank + 1], options);
    });
  }
  threads.clear();

  const api::Report expected =
      EvaluateRows(events, 0, 1000, api::Options()).evaluation;
  int64_t held_out_rows = 0;
  for (const Outcome& outcome : outcomes) {
    EXPECT_EQ(outcome.evaluation.Json(), outcomes[0].evaluation.Json());
    held_out_rows += outcome.held_out_rows;
  }
  EXPECT_EQ(held_out_rows, 300);
  for (const char* name : {"interval.jackknife_lower", "gap.jackknife_upper",
                           "class_information.ratio.jackknife_lower"}) {
    EXPECT_NEAR(outcomes[0].evaluation.Double(name), expected.Double(name),
                1e-12)
        << name;
  }
}

}  // namespace
}  // namespace scorequant::test
