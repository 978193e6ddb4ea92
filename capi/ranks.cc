#include "capi/call.h"

namespace capi = scorequant::capi;

int32_t sq_share_status(int32_t status, const char* message,
                        const sq_table* table, const sq_options* options,
                        sq_error* error) {
  const capi::Scope scope{
      .options = options, .table = table, .only_fails = status != SQ_OK};
  return capi::Run(error, scope, [&](capi::Call&) {
    using scorequant::Status;
    capi::Require(message, "message");
    if (status < SQ_OK || status > SQ_INTERNAL_ERROR) {
      Fail(Status::kInvalidArgument, status, " is not one of the statuses");
    }
    if (status != SQ_OK) Fail(static_cast<Status>(status), message);
  });
}
