// Threads that stand for MPI ranks. What would hang under MPI fails the test.

#ifndef SCOREQUANT_TESTS_SUPPORT_THREAD_RANKS_H_
#define SCOREQUANT_TESTS_SUPPORT_THREAD_RANKS_H_

#include <gtest/gtest.h>

#include <barrier>
#include <cstring>
#include <span>
#include <thread>
#include <type_traits>
#include <vector>

#include "support/sample.h"

namespace scorequant::test {

// Rank r holds the rows from bounds[r] up to bounds[r + 1].
using Bounds = std::vector<int64_t>;

// Three uneven shards, of which one is empty.
inline Bounds UnevenBounds(int64_t rows, int empty_rank = 1) {
  Bounds bounds = {0, rows / 7, rows};
  bounds.insert(bounds.begin() + empty_rank, int64_t{bounds[empty_rank]});
  return bounds;
}

class ThreadRank {
 public:
  struct Message {
    const void* data = nullptr;
    int64_t bytes = -1;  // Once the rank has left.
  };

  ThreadRank(int rank, const Bounds& bounds, std::barrier<>& barrier,
             std::span<Message> messages)
      : rank_(rank), bounds_(bounds), barrier_(barrier), messages_(messages) {}
  ThreadRank(const ThreadRank&) = delete;
  ~ThreadRank() {
    messages_[rank_] = {};
    barrier_.arrive_and_drop();
  }

  int rank() const { return rank_; }

  // New options, whose tables span the ranks.
  api::Options Options() {
    api::Options options;
    api::Check(sq_options_set_ranks, options, rank_, std::ssize(messages_),
               AllGather, this);
    return options;
  }

  // This rank's part of a list with `width` values a row.
  template <typename T>
  std::vector<T> Own(const std::vector<T>& all, int width = 1) const {
    if (all.empty()) return {};
    return {all.begin() + width * bounds_[rank_],
            all.begin() + width * bounds_[rank_ + 1]};
  }
  Sample Own(const Sample& all) const {
    return {all.columns, Own(all.scores, all.columns), Own(all.weights)};
  }

 private:
  static int32_t AllGather(const void* send, void* receive, int64_t bytes,
                           void* user_data) {
    const ThreadRank& self = *static_cast<ThreadRank*>(user_data);
    self.messages_[self.rank_] = {send, bytes};
    self.barrier_.arrive_and_wait();
    bool matched = true;
    auto* to = static_cast<char*>(receive);
    for (const Message& message : self.messages_) {
      matched = matched && message.bytes == bytes;
      if (matched) std::memcpy(to, message.data, bytes);
      to += bytes;
    }
    self.barrier_.arrive_and_wait();
    EXPECT_TRUE(matched) << "a rank has left, or sent another number of bytes";
    return matched ? 0 : 1;
  }

  int rank_;
  const Bounds& bounds_;
  std::barrier<>& barrier_;
  std::span<Message> messages_;
};

// What body(ThreadRank&) returns on each rank.
template <typename Body>
auto OnRanks(const Bounds& bounds, const Body& body) {
  const int size = static_cast<int>(bounds.size()) - 1;
  std::vector<std::invoke_result_t<Body, ThreadRank&>> results(size);
  std::vector<ThreadRank::Message> messages(size);
  std::barrier<> barrier(size);
  std::vector<std::jthread> threads;
  threads.reserve(size);
  for (int rank = 0; rank < size; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadRank own(rank, bounds, barrier, messages);
      EXPECT_EQ(RefusalOf([&] { results[rank] = body(own); }).message, "");
    });
  }
  threads.clear();
  return results;
}

// The failure of body(ThreadRank&), which must be the same on every rank.
template <typename Body>
Refusal RefusalOnRanks(const Bounds& bounds, const Body& body) {
  const std::vector<Refusal> refusals = OnRanks(
      bounds, [&](ThreadRank& own) { return RefusalOf([&] { body(own); }); });
  for (const Refusal& refusal : refusals) {
    EXPECT_EQ(refusal.status, refusals[0].status);
    EXPECT_EQ(refusal.message, refusals[0].message);
  }
  return refusals[0];
}

// The report of body(ThreadRank&), which must be the same on every rank.
template <typename Body>
api::Report ReportOnRanks(const Bounds& bounds, const Body& body) {
  const std::vector<api::Report> reports = OnRanks(bounds, body);
  for (const api::Report& report : reports) {
    EXPECT_EQ(report.Json(), reports[0].Json());
  }
  return reports[0];
}

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_SUPPORT_THREAD_RANKS_H_
