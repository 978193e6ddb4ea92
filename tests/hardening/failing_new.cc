#include "hardening/failing_new.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace scorequant::test {
namespace {

std::atomic<int64_t> live_blocks = 0;
std::atomic<int64_t> next_refusal = 0;  // Counts up: refusals start at 0.
std::atomic<int64_t> refusals = 0;

void* TryAllocate(size_t bytes, size_t alignment) noexcept {
  if (const int64_t turn = next_refusal++; turn >= 0 && turn < refusals) {
    return nullptr;
  }
  void* block = nullptr;
  if (posix_memalign(&block, std::max(alignment, alignof(std::max_align_t)),
                     bytes) != 0) {
    return nullptr;
  }
  ++live_blocks;
  return block;
}

void* Allocate(size_t bytes, size_t alignment) {
  void* block = TryAllocate(bytes, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void Release(void* block) noexcept {
  if (block != nullptr) --live_blocks;
  std::free(block);
}

}  // namespace

int64_t LiveBlocks() { return live_blocks; }

void FailAllocations(int64_t granted, int64_t refused) {
  next_refusal = -granted;
  refusals = refused;
}

int64_t AllocationsCounted() { return next_refusal; }

bool StopFailing() {
  refusals = 0;
  return next_refusal > 0;
}

}  // namespace scorequant::test

// A sanitizer supplies its own of any form that is left out here.
namespace test = scorequant::test;
using std::align_val_t;
using std::nothrow_t;

void* operator new(size_t bytes) { return test::Allocate(bytes, 1); }
void* operator new[](size_t bytes) { return test::Allocate(bytes, 1); }
void* operator new(size_t bytes, align_val_t alignment) {
  return test::Allocate(bytes, static_cast<size_t>(alignment));
}
void* operator new(size_t bytes, const nothrow_t&) noexcept {
  return test::TryAllocate(bytes, 1);
}

void operator delete(void* block) noexcept { test::Release(block); }
void operator delete[](void* block) noexcept { test::Release(block); }
void operator delete(void* block, size_t) noexcept { test::Release(block); }
void operator delete[](void* block, size_t) noexcept { test::Release(block); }
void operator delete(void* block, align_val_t) noexcept {
  test::Release(block);
}
void operator delete(void* block, size_t, align_val_t) noexcept {
  test::Release(block);
}
void operator delete(void* block, const nothrow_t&) noexcept {
  test::Release(block);
}
