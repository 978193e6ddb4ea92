#include "numerics/ranks.h"

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <utility>

namespace scorequant {
namespace {

constexpr int64_t kFinished = -1;

SharedFailure FailureOfRank(int rank, Status status, const char* message) {
  SharedFailure failure;
  failure.status = status;
  std::snprintf(failure.message.data(), failure.message.size(),
                "rank %d: %.480s", rank, message);
  return failure;
}

}  // namespace

Ranks::Ranks(int rank, int size, AllGather all_gather)
    : rank_(rank),
      size_(size),
      all_gather_(std::move(all_gather)),
      answers_(size),
      messages_(size) {}

void Ranks::Exchange(const void* send, void* receive, int64_t bytes) {
  if (!all_gather_(send, receive, bytes)) {
    throw FailureOfRank(rank_, Status::kCallbackFailed,
                        "the all-gather callback failed");
  }
}

void Ranks::RollCall(const Answer& answer, std::string_view message) {
  Exchange(&answer, answers_.data(), sizeof answer);
  for (int rank = 0; rank < size_; ++rank) {
    if (answers_[rank].status == 0) continue;
    decltype(SharedFailure::message) own{};
    message.copy(own.data(), own.size() - 1);
    Exchange(own.data(), messages_.data(), sizeof own);
    throw FailureOfRank(rank, static_cast<Status>(answers_[rank].status),
                        messages_[rank].data());
  }
  for (int rank = 1; rank < size_; ++rank) {
    if ((answers_[rank].bytes == kFinished) !=
        (answers_[0].bytes == kFinished)) {
      throw FailureOfRank(rank, Status::kInvalidArgument,
                          "its call or options differ from those of rank 0");
    }
  }
}

std::span<const std::byte> Ranks::GatherBytes(
    std::span<const std::byte> bytes) {
  if (!distributed()) return bytes;
  const Answer answer{0, std::ssize(bytes)};
  RollCall(answer);
  const int64_t longest = std::ranges::max(answers_, {}, &Answer::bytes).bytes;
  if (longest == 0) return {};
  if (longest > agreed_capacity_) {
    // This may fail on one rank, so ask again before anything is sent.
    send_.resize(longest);
    receive_.resize(longest * size_);
    RollCall(answer);
    agreed_capacity_ = longest;
  }
  std::ranges::copy(bytes, send_.begin());
  Exchange(send_.data(), receive_.data(), longest);
  size_t total = 0;
  for (int rank = 0; rank < size_; ++rank) {
    std::memmove(receive_.data() + total, receive_.data() + rank * longest,
                 answers_[rank].bytes);
    total += answers_[rank].bytes;
  }
  return {receive_.data(), total};
}

void Ranks::Reduce(std::span<double> values,
                   double (*combine)(double, double)) {
  if (!distributed()) return;
  const std::vector<double> all = Gather<double>(values);
  if (all.size() != values.size() * size_) {
    Fail(Status::kInvalidArgument,
         "the ranks disagree on the number of bins, columns or classes");
  }
  for (size_t j = 0; j < values.size(); ++j) {
    values[j] = all[j];
    for (int rank = 1; rank < size_; ++rank) {
      values[j] = combine(values[j], all[rank * values.size() + j]);
    }
  }
}

void Ranks::Sum(std::span<double> values) {
  Reduce(values, [](double a, double b) { return a + b; });
}

void Ranks::Max(std::span<double> values) {
  Reduce(values, [](double a, double b) { return std::max(a, b); });
}

int64_t Ranks::Total(int64_t count) {
  if (!distributed()) return count;
  const std::vector<int64_t> counts = GatherOne(count);
  return std::accumulate(counts.begin(), counts.end(), int64_t{0});
}

int64_t Ranks::TotalBefore(int64_t count) {
  const std::vector<int64_t> counts = GatherOne(count);
  return std::accumulate(counts.begin(), counts.begin() + rank_, int64_t{0});
}

void Ranks::RequireSame(uint64_t fingerprint, std::string_view what) {
  if (!distributed()) return;
  for (const uint64_t other : GatherOne(fingerprint)) {
    if (other != fingerprint) {
      Fail(Status::kInvalidArgument, "the ranks disagree on ", what);
    }
  }
}

void Ranks::Finish() {
  if (distributed()) RollCall({0, kFinished});
}

SharedFailure Ranks::Share(Status status, std::string_view message) noexcept {
  SharedFailure shared;
  try {
    RollCall({static_cast<int64_t>(status), kFinished}, message);
  } catch (const SharedFailure& failure) {
    shared = failure;
  }
  return shared;
}

}  // namespace scorequant
