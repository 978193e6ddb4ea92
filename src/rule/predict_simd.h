// The two halves of RuleScanner, compiled for each instruction set.

#ifndef SCOREQUANT_RULE_PREDICT_SIMD_H_
#define SCOREQUANT_RULE_PREDICT_SIMD_H_

#include <cstdint>

#include "numerics/matrix.h"
#include "rule/rule.h"

namespace scorequant {

// Writes s_j - a_j in columns of RuleScanner::kBlockRows, padded with zeros.
// Returns false if any of them is not finite.
bool LoadRuleBlock(Strided<const double> scores, const double* anchor,
                   double* columns);
bool LoadRuleBlock(Strided<const float> scores, const double* anchor,
                   double* columns);

void ScanRuleBlock(const AffineRule& rule, const double* columns, int count,
                   int32_t* labels, double* best, double* margins);

}  // namespace scorequant

#endif  // SCOREQUANT_RULE_PREDICT_SIMD_H_
