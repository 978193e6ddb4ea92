// Lets the compiler unroll a pass's inner loops for the common small numbers of
// columns.

#ifndef SCOREQUANT_NUMERICS_DIMENSION_H_
#define SCOREQUANT_NUMERICS_DIMENSION_H_

#include <type_traits>

namespace scorequant {

// Calls body(d), where d converts to `dimension` and may be a constant.
template <typename Body>
void WithDimension(int dimension, const Body& body) {
  switch (dimension) {
    case 1:
      return body(std::integral_constant<int, 1>());
    case 2:
      return body(std::integral_constant<int, 2>());
    case 3:
      return body(std::integral_constant<int, 3>());
    case 4:
      return body(std::integral_constant<int, 4>());
    default:
      return body(dimension);
  }
}

}  // namespace scorequant

#endif  // SCOREQUANT_NUMERICS_DIMENSION_H_
