// Brute force from the definitions, in long double. It shares no code with the
// library.

#ifndef SCOREQUANT_TESTS_SUPPORT_ORACLE_H_
#define SCOREQUANT_TESTS_SUPPORT_ORACLE_H_

#include <functional>
#include <string>
#include <vector>

#include "support/sample.h"

namespace scorequant::test {

struct Goal {
  std::string criterion = "d";
  std::vector<int> interest = {};
  std::vector<double> outside = {};  // By row, or empty.
};

// log det F^-1 B, the same for the Schur complements, or the mean of the
// retained fractions. Minus infinity where a determinant vanishes.
double OracleObjective(const Sample& sample, const Bins& labels, int n_bins,
                       const Goal& goal = {});
double OracleRetention(const Sample& sample, const Bins& labels, int n_bins,
                       const Goal& goal = {});

// The largest change of the objective from moving one row, or one group of
// equal rows, without emptying a bin.
double OracleBestGain(const Sample& sample, const Bins& labels, int n_bins,
                      const Goal& goal = {}, bool group_equal_rows = false);

// Visits every way to put the rows in exactly n_bins bins, once.
void ForEachLabelling(int64_t rows, int n_bins,
                      const std::function<void(const Bins&)>& visit);
double OracleBestObjective(const Sample& sample, int n_bins,
                           const Goal& goal = {});

// Renames bins in order of first appearance.
Bins Renamed(const Bins& labels);

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_SUPPORT_ORACLE_H_
