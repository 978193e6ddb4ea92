// Short ways to ask the public API for intervals and evaluations.

#ifndef SCOREQUANT_TESTS_SUPPORT_INTERVALS_H_
#define SCOREQUANT_TESTS_SUPPORT_INTERVALS_H_

#include <algorithm>

#include "support/sample.h"

namespace scorequant::test {

inline int BinCount(const Bins& labels) { return std::ranges::max(labels) + 1; }

// Bins by the sign of each of the first few columns.
inline Bins BySigns(const Sample& sample, int columns, double cut = 0) {
  Bins labels(sample.rows());
  for (int64_t i = 0; i < sample.rows(); ++i) {
    for (int j = 0; j < columns; ++j) {
      labels[i] |= sample.at(i, j) > cut ? 1 << j : 0;
    }
  }
  return labels;
}

inline api::Report IntervalOf(const Sample& sample, const Bins& labels,
                              const sq_options* options = nullptr,
                              double level = 0.95) {
  return api::Make<api::Report>(sq_retention_ci, MakeTable(sample, options),
                                labels.data(), std::ssize(labels),
                                BinCount(labels), level, options);
}

inline api::Report EvaluationOf(const sq_table* table, const Bins& labels,
                                const sq_table* truth = nullptr,
                                const sq_options* options = nullptr) {
  return api::Make<api::Report>(sq_labels_evaluate, table, labels.data(),
                                std::ssize(labels), BinCount(labels), truth,
                                0.95, options);
}

inline api::Report ComparisonOf(const Sample& sample, const Bins& a,
                                const Bins& b,
                                const sq_options* options = nullptr) {
  return api::Make<api::Report>(sq_labels_compare, MakeTable(sample, options),
                                a.data(), b.data(), std::ssize(a), BinCount(a),
                                BinCount(b), 0.95, options);
}

struct Sides {
  api::Table training;
  api::Table held_out;
};

inline Sides SplitOf(const sq_table* table, double fraction,
                     const sq_options* options = nullptr) {
  sq_table *training = nullptr, *held_out = nullptr;
  api::Check(sq_table_split, table, fraction, options, &training, &held_out);
  return {api::Table(training), api::Table(held_out)};
}

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_SUPPORT_INTERVALS_H_
