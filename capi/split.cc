#include "table/split.h"

#include <bit>
#include <memory>
#include <utility>

#include "capi/table.h"

namespace capi = scorequant::capi;

int32_t sq_table_split(const sq_table* table, double fraction,
                       const sq_options* options, sq_table** training,
                       sq_table** held_out, sq_error* error) {
  std::unique_ptr<sq_table> first;
  std::unique_ptr<sq_table> second;
  const int32_t status =
      capi::Run(error, {options, table}, [&](capi::Call& call) {
        capi::Require(training, "training");
        capi::Require(held_out, "held_out");
        call.context().ranks().RequireSame(std::bit_cast<uint64_t>(fraction),
                                           "the fraction held out");
        scorequant::Split split = SplitTable(
            call.context(), call.table(), fraction, call.options().Int("seed"));
        const auto handle = [&](scorequant::Table& side) {
          return std::make_unique<sq_table>(
              sq_table{std::move(side), call.index_base(), table->ranks,
                       table->classes_fingerprint});
        };
        first = handle(split.training);
        second = handle(split.held_out);
      });
  const bool done = status == SQ_OK;
  if (training != nullptr) *training = done ? first.release() : nullptr;
  if (held_out != nullptr) *held_out = done ? second.release() : nullptr;
  return status;
}
