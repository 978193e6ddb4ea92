// Which figure is wanted from the retained information.

#ifndef SCOREQUANT_INFORMATION_CRITERION_H_
#define SCOREQUANT_INFORMATION_CRITERION_H_

#include <vector>

#include "numerics/matrix.h"
#include "table/description.h"

namespace scorequant {

enum class CriterionKind { kD, kProfiled, kTrace };

template <>
inline constexpr auto kNames<CriterionKind> =
    std::to_array<std::string_view>({"d", "profiled", "trace"});

struct Criterion {
  // Fails if the parts do not make sense together.
  void Check() const;

  // The occupied bins that a determinant needs: the rank of F, and one more
  // where scores have mean zero. Outside information lifts the need.
  int BinsNeeded(int rank, Model model) const;

  CriterionKind kind = CriterionKind::kD;
  std::vector<int> interest;  // Columns. The others are nuisance parameters.
  Matrix outside;             // Added to both F and B, in raw units. Or empty.
};

}  // namespace scorequant

#endif  // SCOREQUANT_INFORMATION_CRITERION_H_
