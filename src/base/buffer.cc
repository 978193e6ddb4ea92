#include "base/buffer.h"

#include <new>

#include "files/linux_calls.h"

namespace scorequant {

void ReleaseAligned::operator()(void* memory) const {
  ::operator delete (memory, std::align_val_t{alignment});
}

AlignedMemory AllocateAligned(int64_t count, size_t element_bytes) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kHugePage = size_t{2} << 20;
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes) ||
      bytes > PTRDIFF_MAX / 2) {
    throw std::bad_alloc();
  }
  const size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
  AlignedMemory memory(::operator new (bytes, std::align_val_t{alignment}),
                       ReleaseAligned{alignment});
  // Faults on small pages cost more than a pass over rows.
  if (alignment == kHugePage) AskForHugePages(memory.get(), bytes);
  return memory;
}

}  // namespace scorequant
