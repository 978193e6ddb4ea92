// Short ways to fit and certify a sample through the public API.

#ifndef SCOREQUANT_TESTS_CERTIFY_CERTIFICATES_H_
#define SCOREQUANT_TESTS_CERTIFY_CERTIFICATES_H_

#include <gmock/gmock.h>

#include "support/oracle.h"

namespace scorequant::test {

inline api::Options OptionsFor(const Goal& goal) {
  return api::Options()
      .Set("criterion", goal.criterion)
      .SetInts("interest", {goal.interest.begin(), goal.interest.end()})
      .SetDoubles("outside_information", goal.outside);
}

inline Goal FirstColumnProfiled() { return {"profiled", {0}}; }

inline api::Options StartingFrom(const Bins& labels,
                                 api::Options options = {}) {
  return options.SetInts("initial_labels", {labels.begin(), labels.end()});
}

inline api::Report CertifyLabels(const Sample& sample, const Bins& labels,
                                 int n_bins, const api::Options& options = {}) {
  return api::Make<api::Report>(sq_certify_labels, MakeTable(sample, options),
                                labels.data(), std::ssize(labels), n_bins,
                                options);
}

inline api::Report CertifyCeiling(const Sample& sample, int n_bins,
                                  const api::Options& options) {
  return api::Make<api::Report>(sq_certify_ceiling, MakeTable(sample, options),
                                n_bins, options);
}

inline api::Report CertifyOptimum(const Sample& sample, int n_bins,
                                  const api::Options& options = {}) {
  return api::Make<api::Report>(sq_certify_optimum, MakeTable(sample, options),
                                n_bins, options);
}

inline Bins LabelsIn(const api::Report& optimum) {
  const std::vector<int64_t> labels = optimum.Ints("labels");
  return {labels.begin(), labels.end()};
}

struct FittedBins {
  FittedBins(const Sample& sample, int n_bins, const api::Options& options = {})
      : partition(api::Make<api::Partition>(
            sq_partition_create, MakeTable(sample, options), n_bins, options)),
        report(api::Make<api::Report>(sq_partition_report, partition)),
        labels(sample.rows()) {
    api::Check(sq_partition_labels, partition, labels.data(), sample.rows());
  }

  api::Partition partition;
  api::Report report;
  Bins labels;
};

template <typename Action>
void ExpectRefusal(int32_t status, const char* words, const Action& action) {
  const Refusal refusal = RefusalOf(action);
  EXPECT_EQ(refusal.status, status) << refusal.message;
  EXPECT_THAT(refusal.message, testing::HasSubstr(words));
}

// A small table and a goal for it. The seed runs through dimensions, criteria,
// repeated rows, rows without weight and outside information.
struct SmallProblem {
  SmallProblem(int seed, int rows)
      : sample(GaussianSample(rows, 1 + seed % 3, seed)),
        n_bins(sample.columns + seed % 2) {
    const int d = sample.columns;
    if (seed % 5 == 0) goal.criterion = "trace";
    if (seed % 5 >= 3) goal = {"profiled", {seed % 7 % d}};
    if (seed % 5 == 4 && d == 3) goal.interest = {2, 0};
    if (seed % 7 == 1) sample.weights[2] = 0;
    for (int j = 0; j < d && seed % 7 == 2; ++j) {
      sample.at(3, j) = sample.at(0, j);
    }
    for (int k = 0; k < d * d && seed % 11 < 2; ++k) {
      goal.outside.push_back(k % (d + 1) == 0 ? 1.5 : 0.5);
    }
  }

  Sample sample;
  int n_bins;
  Goal goal;
};

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_CERTIFY_CERTIFICATES_H_
