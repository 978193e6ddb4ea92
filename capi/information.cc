#include "capi/information.h"

#include "capi/bracket.h"
#include "capi/closure.h"
#include "capi/information_fields.h"
#include "information/information.h"

namespace scorequant::capi {

sq_report InformationReport(Call& call, const Labels& labels,
                            const Criterion& criterion) {
  const Table& table = call.table();
  const BinSums sums = SumBins(call.context(), table, labels);
  return InformationReport(call, sums, SumClosure(call.context(), table),
                           criterion, table.description());
}

sq_report InformationReport(Call& call, const BinSums& sums,
                            const ClosureSums& closure,
                            const Criterion& criterion,
                            const Description& description) {
  const Information information =
      ComputeInformation(sums, criterion, description.model);
  sq_report report = call.NewReport();
  AddInformationFields(information, criterion, description, report);
  AddClosureFields(closure, description, report);
  AddBracketFields(call.options(), information, report);
  return report;
}

}  // namespace scorequant::capi

namespace capi = scorequant::capi;

int32_t sq_information_report(const sq_table* table, const int32_t* labels,
                              int64_t n_labels, int32_t n_bins,
                              const sq_options* options, sq_report** out,
                              sq_error* error) {
  return capi::Create(out, error, {options, table}, [&](capi::Call& call) {
    return capi::InformationReport(
        call, call.ReadLabels(labels, n_labels, n_bins), call.ReadCriterion());
  });
}
