#include "fit/background.h"
#include "fit/steps.h"
#include "rule/predict.h"
#include "solvers/floors/constrained_kmeans.h"
#include "solvers/intervals/interval_rule.h"

namespace scorequant {

// Up to this many weighted rows, equal ones are merged and move together.
constexpr int64_t kMergedRowsLimit = 100000;

FitPlan::FitPlan(Context& all_ranks, const Table& weighted,
                 const FitRequest& asked)
    : context(all_ranks),
      alone(context.Alone()),
      table(weighted),
      request(asked),
      is_signed(table.row_counts().negative_rows > 0),
      whole(SumTable(context, table, Weighting::kAbsolute)),
      basis(whole, request.criterion),
      background(RequiredBackground(context, table, request)),
      table_rows(table, request.floor_classes, background) {
  request.Check(table, basis.rank());
  const std::optional<int> column = ScalarColumn(whole, basis);
  if (request.effort == Effort::kFull || column || constrained()) MergeRows();
  const int64_t distinct = CountDistinctRows(solving(), rows(), request.n_bins);
  if (distinct < request.n_bins) {
    Fail(Status::kInvalidArgument, request.n_bins,
         " bins are more than the table's ", Counted(distinct, "distinct row"),
         " of non-zero weight");
  }
  if (constrained()) CheckFloorsPossible(solving(), rows(), table, request);

  const bool spread_out = solving().ranks().distributed();
  if (request.solver == Solver::kScalarDp && (!column || spread_out)) {
    Fail(Status::kRefused, "solver scalar_dp ",
         column ? "cannot run distributed"
                : "needs one-dimensional scores, and these are not",
         "; use auto or exchange");
  }
  if (column && !spread_out && request.solver != Solver::kExchange &&
      !request.initial_labels && !request.free_labels) {
    scalar_column = column;
  }
  context.monitor().Log(
      LogLevel::kInfo,
      Text("fitting ", Counted(request.n_bins, "bin"), " to ",
           Counted(table.row_counts().weighted_rows, "row"), " of rank ",
           basis.rank(), " with solver ", NameOf(solver())));
}

void FitPlan::MergeRows() {
  if (merged || table.row_counts().weighted_rows > kMergedRowsLimit) return;
  if (auto equal = MergeEqualRows(context, table_rows))
    merged.emplace(std::move(*equal));
}

const int32_t* FitPlan::WorkLabels(const Solution& solution, const Fit& fit) {
  if (!merged) return fit.labels.data();
  if (request.free_labels) return solution.labels.data();
  merged_labels.resize(rows().size());
  LabelFittedRows(alone, solution.rule, rows().scores(), merged_labels.data());
  return merged_labels.data();
}

}  // namespace scorequant
