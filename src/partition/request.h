// What a fit is asked for.

#ifndef SCOREQUANT_PARTITION_REQUEST_H_
#define SCOREQUANT_PARTITION_REQUEST_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "information/criterion.h"
#include "partition/floors.h"
#include "table/description.h"
#include "table/labels.h"

namespace scorequant {

enum class Solver { kAuto, kExchange, kScalarDp };

template <>
inline constexpr auto kNames<Solver> =
    std::to_array<std::string_view>({"auto", "exchange", "scalar_dp"});

struct FitRequest {
  int n_bins = 0;
  Criterion criterion;
  Solver solver = Solver::kAuto;
  uint64_t seed = 0;
  double gain_tolerance = 1e-10;
  bool free_labels = false;
  std::optional<int64_t> restarts;  // Chosen from the size if not given.
  std::optional<int64_t> swaps;
  int64_t max_iterations = 100000;
  std::optional<Labels> initial_labels;
  Floors floors;                   // The weight is scaled.
  std::vector<int> floor_classes;  // Empty if the floors count every row.
};

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_REQUEST_H_
