#include "capi/information.h"

#include "capi/information_fields.h"
#include "information/information.h"
#include "table/bin_sums.h"

namespace scorequant::capi {

sq_report InformationReport(Call& call, const Labels& labels,
                            const Criterion& criterion) {
  const Description& description = call.table().description();
  const BinSums sums = SumBins(call.context(), call.table(), labels);
  sq_report report = call.NewReport();
  AddInformationFields(ComputeInformation(sums, criterion, description.model),
                       criterion, description, report);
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
