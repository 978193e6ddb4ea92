#include "capi/closure.h"

#include <utility>

#include "capi/call.h"
#include "scores/ratios.h"

namespace scorequant::capi {
namespace {

// What the checks of scores and of ratios share.
sq_report ClosureTestReport(const Closure& closure, int32_t index_base) {
  sq_report report(index_base);
  report.AddString("status", closure.status,
                   "passed, failed, not_applicable (an intensity model), "
                   "too_few_rows or nonpositive_weight");
  report.AddString("summary",
                   ResolveIndices(closure.summary, index_base, index_base),
                   "The same in words");
  report.AddDouble("statistic", closure.statistic,
                   "Hotelling's T^2 for all columns jointly");
  report.AddInt("degrees_of_freedom", closure.degrees_of_freedom,
                "The directions that were tested");
  report.AddDouble("p_value", closure.p_value,
                   "Of the joint test, which fails below 1e-5");
  report.AddDoubles("normalizers", closure.normalizers,
                    "The mean of each class's density ratio, which should be "
                    "1; for scores, known from a mixture transform only");
  report.AddDoubles("normalizer_errors", closure.normalizer_errors,
                    "Their standard errors");
  return report;
}

}  // namespace

void AddClosureFields(const ClosureSums& sums, const Description& description,
                      sq_report& report) {
  const Closure closure = CheckClosure(sums, description);
  sq_report nested = ClosureTestReport(closure, report.index_base);
  nested.AddDoubles("mean_score", closure.means,
                    "The weighted mean of each column, which should be 0");
  nested.AddDoubles("mean_score_errors", closure.errors,
                    "Their standard errors");
  nested.AddDoubles("mean_score_pulls", closure.pulls,
                    "Each mean in standard errors");
  report.AddReport("closure", std::move(nested),
                   "Whether the scores have mean zero, as those of a "
                   "normalized model must");
  report.AddWarnings(closure.warnings);
}

}  // namespace scorequant::capi

namespace capi = scorequant::capi;

int32_t sq_ratio_closure(const double* ratios, int64_t n_rows,
                         int64_t n_classes, int64_t row_stride,
                         int64_t column_stride, const double* weights,
                         const sq_options* options, sq_report** out,
                         sq_error* error) {
  return capi::Create(out, error, {options}, [&](capi::Call& call) {
    const auto given = capi::InputMatrix(ratios, n_rows, n_classes, row_stride,
                                         column_stride, "ratios");
    auto rows = scorequant::AllocateRows(n_rows, n_classes, weights);
    RatioResiduals(call.context(), given,
                   {rows.scores.data(), n_rows, n_classes, n_classes, 1});
    scorequant::Description description;
    description.weight_kind =
        call.options().Choice<scorequant::WeightKind>("weight_kind");
    const scorequant::Table residuals(call.context(), std::move(rows),
                                      description);
    const scorequant::Closure closure =
        CheckRatioClosure(SumClosure(call.context(), residuals));
    sq_report report = capi::ClosureTestReport(closure, call.index_base());
    report.AddWarnings(closure.warnings);
    return report;
  });
}
