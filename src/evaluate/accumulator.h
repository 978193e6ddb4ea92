// An evaluation of rows that arrive in batches, in memory that does not grow.

#ifndef SCOREQUANT_EVALUATE_ACCUMULATOR_H_
#define SCOREQUANT_EVALUATE_ACCUMULATOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "evaluate/evaluation.h"

namespace scorequant {

// A failure may leave it half changed: work on a copy, which is cheap.
class Accumulator {
 public:
  // To the current pass. Fails unless the batch is described like the others.
  // Collective.
  void Add(Context& context, const Batch& batch, const Criterion& criterion);

  // Both must be in their first pass.
  void Merge(const Accumulator& other);

  // Starts the second pass, or starts it again.
  void Rewind(const std::optional<ClassModel>& classes);

  // Fails unless some row had weight.
  const SampleSums& first_pass() const;

  // Fails unless both passes saw the same rows.
  Evaluation Evaluate(double level) const;

 private:
  // Of the rows with weight, in any order.
  struct Seen {
    int64_t rows = 0;
    uint64_t fingerprint = 0;
  };

  void AddFirst(const SampleSums& sums, Seen seen);

  std::optional<SampleSums> sums_;
  Seen first_;
  Seen second_;
  std::shared_ptr<const Evaluator> evaluator_;  // Null in the first pass.
  EffectSums effects_;
};

}  // namespace scorequant

#endif  // SCOREQUANT_EVALUATE_ACCUMULATOR_H_
