#include "base/workers.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/arithmetic.h"
#include "files/linux_calls.h"

namespace scorequant {
namespace {

// A solver's rounds follow each other within microseconds, which is less than a
// sleeping thread takes to wake, so look for a while before sleeping.
void AwaitChange(const std::atomic<int32_t>& word, int32_t old_value) {
  for (int look = 0; look < 1000 && word.load() == old_value; ++look) {
    std::this_thread::yield();
  }
  word.wait(old_value);
}

}  // namespace

class Workers::Team {
 public:
  ~Team() {
    stopping_ = true;
    ++round_;
    round_.notify_all();
  }

  void GrowTo(int64_t threads) {
    try {
      while (std::ssize(helpers_) + 1 < threads) {
        const int worker = static_cast<int>(helpers_.size()) + 1;
        helpers_.emplace_back(
            [this, worker, seen = round_.load()] { Serve(worker, seen); });
      }
    } catch (const std::system_error&) {
      // No more threads to be had. Fewer give the same result.
    }
  }

  void Run(int64_t count, const Task& task) {
    task_ = &task;
    arithmetic_ = CurrentArithmetic();
    count_ = count;
    next_ = 0;
    failed_task_ = count;
    open_ = true;
    ++round_;
    round_.notify_all();
    Drain(0);
    // A helper that arrives after this leaves without touching the round.
    open_ = false;
    for (int32_t inside = 0; (inside = inside_) != 0;) {
      AwaitChange(inside_, inside);
    }
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void Serve(int worker, int32_t seen) {
    while (true) {
      AwaitChange(round_, seen);
      seen = round_;
      if (stopping_) return;
      ++inside_;
      if (open_) Drain(worker);
      if (--inside_ == 0) inside_.notify_one();
    }
  }

  // Tasks start in order, so every task below a failed one has started too.
  void Drain(int worker) {
    const ArithmeticScope arithmetic(arithmetic_);
    for (int64_t task = 0; (task = next_++) < count_;) {
      try {
        (*task_)(task, worker);
      } catch (...) {
        next_ = count_;
        const std::lock_guard lock(failure_mutex_);
        if (task < failed_task_) {
          failed_task_ = task;
          failure_ = std::current_exception();
        }
      }
    }
  }

  const Task* task_ = nullptr;
  Arithmetic arithmetic_;
  int64_t count_ = 0;
  std::atomic<int64_t> next_ = 0;
  std::atomic<int32_t> round_ = 0;
  std::atomic<int32_t> inside_ = 0;
  std::atomic<bool> open_ = false;
  std::atomic<bool> stopping_ = false;
  std::mutex failure_mutex_;
  int64_t failed_task_ = 0;
  std::exception_ptr failure_;
  std::vector<std::jthread> helpers_;  // Last, so that it is joined first.
};

Workers::Workers(int threads)
    : threads_(threads == 0 ? UsableCores() : threads) {}

Workers::~Workers() = default;

void Workers::Run(int64_t count, const Task& task) {
  if (threads_ == 1 || count <= 1) {
    for (int64_t i = 0; i < count; ++i) task(i, 0);
    return;
  }
  if (!team_) team_ = std::make_unique<Team>();
  team_->GrowTo(std::min<int64_t>(threads_, count));
  team_->Run(count, task);
}

}  // namespace scorequant
