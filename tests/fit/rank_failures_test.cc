// What goes wrong on one rank gives every rank the same error, and none hangs.

#include <gmock/gmock.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <new>

#include "support/fitted.h"
#include "support/intervals.h"
#include "support/thread_ranks.h"

namespace {

// The allocation of this thread that brings it to 0 fails.
thread_local int64_t allocations_left = -1;

void* AllocateOrFail(size_t bytes, size_t alignment) {
  void* memory = nullptr;
  if (--allocations_left == 0 || posix_memalign(&memory, alignment, bytes)) {
    throw std::bad_alloc();
  }
  return memory;
}

}  // namespace

void* operator new(size_t bytes) {
  return AllocateOrFail(bytes, alignof(std::max_align_t));
}
void* operator new(size_t bytes, std::align_val_t alignment) {
  return AllocateOrFail(bytes, static_cast<size_t>(alignment));
}
void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  return std::malloc(bytes);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept {
  std::free(memory);
}
void operator delete(void* memory, size_t, std::align_val_t) noexcept {
  std::free(memory);
}

namespace scorequant::test {
namespace {

using testing::HasSubstr;

// What one rank brings to a fit.
struct Share {
  Sample sample;
  api::Options options;
  int n_bins = 4;
};

class FailingRank : public testing::TestWithParam<int64_t> {
 protected:
  // Only the last rank's share is spoiled.
  void ExpectError(int32_t status, const std::string& text,
                   const std::function<void(Share&)>& spoil) const {
    const Refusal refusal = RefusalOnRanks(bounds_, [&](ThreadRank& own) {
      Share share{own.Own(sample_), own.Options()};
      if (own.rank() == 2) spoil(share);
      const Fitted fit(share.sample, share.n_bins, share.options);
    });
    EXPECT_EQ(refusal.status, status);
    EXPECT_THAT(refusal.message, HasSubstr(text));
  }

  // Fails allocations of make(table, options, out, error) on each rank in turn:
  // about `trials` of them, evenly spread. The one table serves throughout.
  template <typename Owner, typename Make>
  void FailAllocations(int64_t trials,
                       const std::function<void(api::Options&)>& configure,
                       const Make& make) const {
    using Outcomes = std::vector<std::string>;
    const std::vector<Outcomes> seen = OnRanks(bounds_, [&](ThreadRank& own) {
      api::Options options = own.Options().Set("restarts", 1).Set("swaps", 1);
      configure(options);
      const Sample shard = own.Own(sample_);
      const api::Table table = MakeTable(shard, options);
      const auto attempt = [&](int64_t failing) {
        typename Owner::Raw* out = nullptr;
        sq_error error{};
        allocations_left = failing;
        make(shard, table, options, &out, &error);
        const int64_t made = failing - std::exchange(allocations_left, -1);
        const Owner owner(out);
        EXPECT_EQ(out != nullptr, error.status == SQ_OK);
        return std::pair(made, error);
      };
      const int64_t count = attempt(-1).first;
      Outcomes outcomes;
      for (int64_t trial = 0; trial < trials; ++trial) {
        const int64_t failing = 1 + trial * count / trials;
        outcomes.emplace_back(
            attempt(own.rank() == trial % 3 ? failing : -1).second.message);
      }
      outcomes.emplace_back(attempt(-1).second.message);
      return outcomes;
    });
    EXPECT_THAT(seen, testing::Each(seen[0]));
    EXPECT_THAT(
        seen[0],
        testing::Each(testing::MatchesRegex("(rank [012]: out of memory)?")));
    EXPECT_LT(std::ranges::count(seen[0], ""), trials / 2);
    ASSERT_EQ(std::ssize(seen[0]), trials + 1);
    EXPECT_EQ(seen[0].back(), "");
  }

  static int64_t trials() { return GetParam() > 100000 ? 18 : 150; }

  Sample sample_ = GaussianSample(GetParam(), 2, 3);
  Bounds bounds_ = UnevenBounds(GetParam());
};

INSTANTIATE_TEST_SUITE_P(Rows, FailingRank, testing::Values(300, 101000),
                         testing::PrintToStringParamName());

TEST_P(FailingRank, BadRows) {
  ExpectError(SQ_INVALID_DATA,
              "rank 2: ", [](Share& share) { share.sample.at(7, 1) = NAN; });
  ExpectError(SQ_INVALID_DATA, "row 7",
              [](Share& share) { share.sample.weights[7] = -1; });
  ExpectError(SQ_INVALID_ARGUMENT, "columns", [](Share& share) {
    share.sample = GaussianSample(share.sample.rows(), 3, 1);
  });
}

TEST_P(FailingRank, ListsThatOtherRanksLack) {
  for (const char* name : {"classes", "initial_labels"}) {
    ExpectError(SQ_INVALID_ARGUMENT, name, [&](Share& share) {
      share.options.SetInts(name, std::vector<int64_t>(share.sample.rows()));
    });
  }
}

TEST_P(FailingRank, SharedStatusInPlaceOfACall) {
  for (const bool has_table : {false, true}) {
    const Refusal refusal = RefusalOnRanks(bounds_, [&](ThreadRank& own) {
      const api::Options options = own.Options();
      api::Check(sq_share_status, SQ_OK, "", nullptr, options);
      if (own.rank() == 2 && !has_table) {
        api::Check(sq_share_status, SQ_IO_ERROR, "no file", nullptr, options);
      }
      const api::Table table = MakeTable(own.Own(sample_), options);
      if (own.rank() == 2) {
        api::Check(sq_share_status, SQ_IO_ERROR, "no file", table, nullptr);
      }
      api::Make<api::Partition>(sq_partition_create, table, 4,
                                api::Options().Set("seed", 1));
    });
    EXPECT_EQ(refusal.status, SQ_IO_ERROR);
    EXPECT_EQ(refusal.message, "rank 2: no file");
  }
  EXPECT_EQ(sq_share_status(99, "", nullptr, nullptr, nullptr),
            SQ_INVALID_ARGUMENT);
}

TEST_P(FailingRank, DifferingRequests) {
  ExpectError(SQ_INVALID_ARGUMENT, "number of bins",
              [](Share& share) { share.n_bins = 5; });
  ExpectError(SQ_INVALID_ARGUMENT,
              "rank 2: ", [](Share& share) { share.n_bins = 0; });
  ExpectError(SQ_INVALID_ARGUMENT, "options",
              [](Share& share) { share.options.Set("seed", 1); });
}

// The progress callback cancels once `lines` lines have been logged. The last
// takes longer than the pause between two calls of it.
TEST_P(FailingRank, CancelBeforeDuringOrAfterTheSearch) {
  for (const int lines : {0, 1, 2}) {
    const Refusal refusal = RefusalOnRanks(bounds_, [&](ThreadRank& own) {
      const api::Options options =
          own.Options().Set("swaps", 1).Set("log_level", "debug");
      const api::Table table = MakeTable(own.Own(sample_), options);
      int left = lines;
      const sq_log_fn count = [](int32_t, const char*, void* data) {
        if (--*static_cast<int*>(data) != 0) return;
        std::this_thread::sleep_for(std::chrono::milliseconds(60));
      };
      const sq_progress_fn cancel = [](const char*, double, void* data) {
        return *static_cast<int*>(data) <= 0 ? 1 : 0;
      };
      if (own.rank() == 2) {
        api::Check(sq_options_set_log, options, count, &left);
        api::Check(sq_options_set_progress, options, cancel, &left);
      }
      api::Make<api::Partition>(sq_partition_create, table, 3, options);
    });
    EXPECT_EQ(refusal.status, SQ_CANCELLED);
    EXPECT_THAT(refusal.message, HasSubstr("rank 2: "));
  }
}

TEST_P(FailingRank, AllocationInATable) {
  FailAllocations<api::Table>(
      trials(), [](api::Options&) {},
      [](const Sample& shard, const sq_table*, const sq_options* options,
         sq_table** out, sq_error* error) {
        sq_table_create(shard.scores.data(), shard.rows(), 2, 2, 1, nullptr,
                        options, out, error);
      });
}

TEST_P(FailingRank, AllocationInAFit) {
  for (const int64_t floor : {int64_t{0}, GetParam() * 33 / 100}) {
    FailAllocations<api::Partition>(
        trials(),
        [&](api::Options& options) { options.Set("min_bin_rows", floor); },
        [](const Sample&, const sq_table* table, const sq_options* options,
           sq_partition** out, sq_error* error) {
          sq_partition_create(table, 3, options, out, error);
        });
  }
}

TEST_P(FailingRank, AllocationInASweep) {
  FailAllocations<api::Report>(
      trials(),
      [](api::Options& options) { options.Set("model", "normalized"); },
      [](const Sample&, const sq_table* table, const sq_options* options,
         sq_report** out, sq_error* error) {
        const std::array<int32_t, 2> counts = {2, 3};
        sq_sweep(table, table, counts.data(), 2, 0.95, options, out, error);
      });
}

}  // namespace
}  // namespace scorequant::test
