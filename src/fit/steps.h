// The steps of a fit: choose.cc checks the request and picks the rows and the
// solver, solve.cc finds the bins, and fit.cc measures them. All are
// collective.

#ifndef SCOREQUANT_FIT_STEPS_H_
#define SCOREQUANT_FIT_STEPS_H_

#include "fit/fit.h"
#include "solvers/common/solution.h"
#include "solvers/common/whitened_basis.h"
#include "solvers/common/work_rows.h"

namespace scorequant {

// For a table in which every row has weight.
struct FitPlan {
  FitPlan(Context& all_ranks, const Table& weighted, const FitRequest& asked);

  // The rows that solvers move. Merged rows are whole on every rank.
  const WorkRows& rows() const { return merged ? merged->rows : table_rows; }
  Context& solving() { return merged ? alone : context; }

  Solver solver() const {
    return scalar_column ? Solver::kScalarDp : Solver::kExchange;
  }
  bool constrained() const {
    return request.floors.any() || is_signed || !background.empty();
  }

  // Call it before a solver moves single rows.
  void MergeRows();

  // The labels of rows(), under a solution that gave the table `fit.labels`.
  const int32_t* WorkLabels(const Solution& solution, const Fit& fit);

  Context& context;
  Context alone;
  const Table& table;
  const FitRequest& request;
  bool is_signed;  // Whether any weight is negative.
  BinSums whole;   // The table as one bin, with |w|.
  WhitenedBasis basis;
  std::vector<int> background;
  WorkRows table_rows;
  std::optional<MergedRows> merged;
  std::vector<int32_t> merged_labels;
  std::optional<int> scalar_column;  // If the interval solver was chosen.
};

// Fills in the fit's labels, sums and retentions. Even free labels come with a
// rule, of nearest means.
Solution SolveFit(FitPlan& plan, Fit& fit);

}  // namespace scorequant

#endif  // SCOREQUANT_FIT_STEPS_H_
