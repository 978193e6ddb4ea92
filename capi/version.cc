#include "capi/call.h"
#include "numerics/linear_algebra.h"
#include "rule/predict.h"

namespace capi = scorequant::capi;

const char* sq_version() { return SCOREQUANT_VERSION; }

int32_t sq_build_info(sq_report** out, sq_error* error) {
  return capi::Create(out, error, {}, [](capi::Call& call) {
    sq_report report = call.NewReport();
    report.AddString("version", sq_version(), "The library's version");
    report.AddString("compiler", __VERSION__, "The compiler that built it");
    report.AddString("blas", scorequant::BlasDescription(), "Its BLAS");
    report.AddString("simd", scorequant::SimdTarget(),
                     "The instruction set chosen for this processor");
    return report;
  });
}
