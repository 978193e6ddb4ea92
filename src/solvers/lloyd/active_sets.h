// Skips the rows whose margin shows that they will keep their bin, as Hamerly
// does (2010, "Making k-means even faster"). In place of exact bounds for each
// row, the rows with small margins are copied into a set, and those of that set
// into a smaller one. A set is dropped once the rule may have drifted past its
// margins. That test is a heuristic, and no result rests on it.

#ifndef SCOREQUANT_SOLVERS_LLOYD_ACTIVE_SETS_H_
#define SCOREQUANT_SOLVERS_LLOYD_ACTIVE_SETS_H_

#include <cstdint>
#include <deque>

#include "base/context.h"
#include "rule/affine.h"
#include "solvers/common/whitened_sums.h"
#include "solvers/lloyd/float_rows.h"

namespace scorequant {

// Collective: every rank makes the same decisions.
class ActiveSets {
 public:
  // `labels` are those of all rows, and are up to date after Widen(0).
  ActiveSets(Context& context, const FloatRows& rows,
             const WhitenedBasis& basis, int32_t* labels);

  // Applies the rule to the innermost set that still holds, updates the sums
  // and returns the number of rows that moved. It may open a set inside.
  // `mean_distance` is 0, or the rows' mean squared distance from their means.
  // Rows are then judged as if they had left their bins (see LloydLimits).
  int64_t Assign(const AffineRule& rule, WhitenedSums& bins, bool may_narrow,
                 double mean_distance = 0);

  // Drops the sets below this depth.
  void Widen(int depth);

  // The depth of the last scan, which is 0 if it took all rows.
  int scanned_depth() const { return scanned_depth_; }

 private:
  struct Set {
    const FloatRows* rows = nullptr;
    int32_t* labels = nullptr;
    int64_t total_rows = 0;  // On all ranks.
    // The set at depth 0 is the caller's, and uses none of these.
    Selection selection;

    AffineRule rule;   // When it was made.
    double reach = 0;  // Its rows had smaller margins than this.
  };

  bool Holds(const Set& set, const AffineRule& rule) const;
  void Narrow(const AffineRule& rule, double fraction);

  Context& context_;
  double typical_coordinate_;
  std::deque<Set> sets_;  // By depth. Those past depth_ only keep storage.
  int depth_ = 0;
  int scanned_depth_ = 0;
  int pause_ = 0;
  int paused_steps_ = 0;
  Buffer<float> margins_;
  int64_t last_moved_;
};

}  // namespace scorequant

#endif  // SCOREQUANT_SOLVERS_LLOYD_ACTIVE_SETS_H_
