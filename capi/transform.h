// The transform handle.

#ifndef SCOREQUANT_CAPI_TRANSFORM_H_
#define SCOREQUANT_CAPI_TRANSFORM_H_

#include <cstdint>

#include "capi/call.h"
#include "table/description.h"

struct sq_transform {
  scorequant::Transform transform;
  int32_t index_base = 0;
};

namespace scorequant::capi {

// For a call on a transform, which may be NULL.
Scope ScopeOf(const sq_transform* transform, const sq_options* options);

// The option `dependent_component`, for a mixture with these inputs.
int ReadDependentComponent(const Call& call, const Transform& mixture);

// A caller's matrix of a transform's inputs, checked for shape.
Strided<const double> TransformInputs(const Transform& transform,
                                      Strided<const double> given,
                                      const char* what);

// Checks a caller's two matrices, and fills the second from the first.
void TransformMatrix(Call& call, const Transform& transform,
                     Strided<const double> inputs, const char* what,
                     double* scores, int64_t row_stride, int64_t column_stride);

sq_report TransformReport(const Transform& transform, int32_t index_base);

}  // namespace scorequant::capi

#endif  // SCOREQUANT_CAPI_TRANSFORM_H_
