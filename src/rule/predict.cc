#include "rule/predict.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "rule/predict_simd.h"
#include "table/table.h"

namespace scorequant {

template <typename T>
bool RuleScanner::Load(Strided<const T> scores, RowRange range) {
  count_ = static_cast<int>(range.size());
  scores.data += range.begin * scores.row_stride;
  scores.rows = count_;
  return LoadRuleBlock(scores, rule_.anchor.data(), columns_.data());
}

void RuleScanner::Scan(int32_t* labels, double* best, double* margins) const {
  ScanRuleBlock(rule_, columns_.data(), count_, labels, best, margins);
}

template <typename T>
void Predict(Context& context, const AffineRule& rule, Strided<const T> scores,
             int32_t* labels, int32_t first_label,
             const Description& description) {
  context.ForEachChunk(scores.rows, [&](RowRange chunk, int) {
    RuleScanner scanner(rule);
    std::array<int32_t, RuleScanner::kBlockRows> bins{};
    for (int64_t begin = chunk.begin; begin < chunk.end;
         begin += RuleScanner::kBlockRows) {
      const int64_t end = std::min(chunk.end, begin + RuleScanner::kBlockRows);
      if (!scanner.Load(scores, {begin, end})) {
        for (int64_t i = begin; i < end; ++i) {
          for (int j = 0; j < rule.columns(); ++j) {
            const double score = scores(i, j);
            if (!std::isfinite(score)) FailOnScore(i, j, score, description);
          }
        }
      }
      scanner.Scan(bins.data());
      std::transform(bins.begin(), bins.begin() + (end - begin), labels + begin,
                     [first_label](int32_t bin) { return first_label + bin; });
    }
  });
}

template bool RuleScanner::Load(Strided<const double>, RowRange);
template void Predict(Context&, const AffineRule&, Strided<const double>,
                      int32_t*, int32_t, const Description&);
template void Predict(Context&, const AffineRule&, Strided<const float>,
                      int32_t*, int32_t, const Description&);

}  // namespace scorequant
