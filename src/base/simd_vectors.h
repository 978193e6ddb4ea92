// What lets one kernel serve SVE too, whose vectors have no size at compile
// time. A kernel must also ask hn::Lanes, not hn::MaxLanes, for its strides.

#ifndef SCOREQUANT_BASE_SIMD_VECTORS_H_
#define SCOREQUANT_BASE_SIMD_VECTORS_H_

#include <hwy/base.h>

#include <array>
#include <cstddef>

namespace scorequant {

// Buffers are aligned, and rows padded, for vectors of up to 512 bits. Kernels
// use only so much of a longer one.
template <typename T>
inline constexpr size_t kMostLanes = 64 / sizeof(T);

template <typename Vector, int kCount>
struct VectorPointers {
  static_assert(kCount <= 8);
  Vector& operator[](int i) const { return *pointers[i]; }
  std::array<Vector*, 8> pointers;
};

}  // namespace scorequant

// Declares `Vector name[count]`. An SVE vector cannot be an element, so there
// each is a variable, which stays in a register once the loops are unrolled.
#define SCOREQUANT_VECTORS(Vector, name, count) \
  HWY_CONCAT(SCOREQUANT_VECTORS_, HWY_HAVE_SCALABLE)(Vector, name, count)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared.
#define SCOREQUANT_VECTORS_0(Vector, name, count) Vector name[count]
#define SCOREQUANT_VECTORS_1(Vector, x, count)           \
  Vector x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7; \
  const VectorPointers<Vector, count> x = {              \
      {&x##0, &x##1, &x##2, &x##3, &x##4, &x##5, &x##6, &x##7}}
// NOLINTEND(bugprone-macro-parentheses)

#endif  // SCOREQUANT_BASE_SIMD_VECTORS_H_
