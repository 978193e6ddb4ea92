// Small passes over float rows, compiled for each instruction set. A range
// starts on a tile. Per-row arrays are aligned and have padded_size() entries.

#ifndef SCOREQUANT_SOLVERS_LLOYD_FLOAT_ROWS_SIMD_H_
#define SCOREQUANT_SOLVERS_LLOYD_FLOAT_ROWS_SIMD_H_

#include <cstdint>
#include <span>

#include "base/context.h"
#include "solvers/lloyd/float_rows.h"

namespace scorequant {

// Sets distances[i] to |x_i - point|^2, or with `keep_least` only lowers it to
// that. `tile_sums` is null, or gets each tile's sum of w times the result.
void MeasureDistances(const FloatRows& rows, RowRange range, const float* point,
                      bool keep_least, float* distances, double* tile_sums);

// For at most a chunk of rows.
int64_t CountUnder(std::span<const float> keys, float threshold);
// Copies the 32-bit values whose key is under the threshold.
void CopyUnder(std::span<const float> keys, float threshold, const void* values,
               void* kept);

// The draws of Random for these positions of a stream.
void DrawUniforms(uint64_t stream, int64_t first, std::span<double> uniforms);

}  // namespace scorequant

#endif  // SCOREQUANT_SOLVERS_LLOYD_FLOAT_ROWS_SIMD_H_
