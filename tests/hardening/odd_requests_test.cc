// Seeded requests on tiny and degenerate tables. Each is answered or refused.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

#include "support/fitted.h"

namespace scorequant::test {
namespace {

class OddRequest {
 public:
  explicit OddRequest(int seed) : engine_(seed) {
    const int rows = Pick({1, 2, 3, 4, 5, 7, 12, 30, 70});
    sample = GaussianSample(rows, Pick({1, 1, 2, 2, 3, 5}), seed);
    n_bins = std::max(
        1, Pick({1, 2, 3, 4, sample.columns + 1, rows / 2, rows, rows + 1}));
    SpoilScores();
    ChooseWeights();
    ChooseCriterion();
    ChooseFit();
    options.Set("seed", seed);
  }

  Bins RandomLabels(int bins) {
    Bins labels(sample.rows());
    for (int32_t& label : labels) label = engine_() % bins;
    return labels;
  }

  Sample sample;
  int n_bins;
  api::Options options;
  bool free_labels = false;
  int min_bin_rows = 0;  // On the rows of all classes.

 private:
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }
  bool OneIn(int n) { return engine_() % n == 0; }

  void SpoilScores() {
    for (int j = 0; j < sample.columns; ++j) {
      const int kind = Pick({0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7});
      for (int64_t i = 0; i < sample.rows(); ++i) {
        const double s = sample.at(i, j);
        sample.at(i, j) = std::array{s,
                                     0.0,
                                     2.5,
                                     std::round(s),
                                     -3 * sample.at(i, 0),
                                     1 + 1e-15 * s,
                                     sample.at(i, 0) + 1e-5 * s,
                                     i == 0 ? 1e12 : s}[kind];
      }
    }
    if (!OneIn(4)) return;
    for (int64_t i = 1; i < sample.rows(); i += 2) {
      const double sign = Pick({1.0, -1.0});
      for (int j = 0; j < sample.columns; ++j) {
        sample.at(i, j) = sign * sample.at(i - 1, j);
      }
    }
  }

  void ChooseWeights() {
    const int kind = Pick({0, 1, 2, 3, 4});
    for (double& weight : sample.weights) {
      weight = std::array{1.0, weight, Pick({0.0, 1e-20, 1.0, 1e9}),
                          Pick({0.0, 1.0, 2.0, 1000.0}),
                          Pick({1.0, 1.0, 1.0, weight, 0.0, -1.0})}[kind];
    }
    if (kind == 3) options.Set("weight_kind", "frequency");
    if (kind == 4) options.Set("weight_kind", "signed");
    options.Set("model", Pick({"unspecified", "normalized", "intensity"}));
  }

  void ChooseCriterion() {
    const std::string criterion = Pick({"d", "trace", "profiled"});
    options.Set("criterion", criterion);
    if (criterion == "profiled" || OneIn(5)) {
      std::vector<int64_t> interest = {sample.columns - 1};
      if (sample.columns > 1 && OneIn(3)) interest.push_back(0);
      options.SetInts("interest", interest);
      free_labels = criterion == "profiled" && OneIn(4);
      options.Set("free_labels", free_labels);
    }
    if (!OneIn(4)) return;
    std::vector<double> outside(sample.columns * sample.columns);
    for (int j = 0; j < sample.columns; ++j) {
      outside[j * (sample.columns + 1)] = Pick({0.0, 1e-20, 1.0, 1.0, 1e20});
    }
    options.SetDoubles("outside_information", outside);
  }

  void ChooseFit() {
    options.Set("solver", Pick({"auto", "auto", "auto", "exchange", "exchange",
                                "scalar_dp"}));
    options.Set("restarts", Pick({1, 2})).Set("swaps", Pick({0, 2}));
    if (OneIn(8)) options.Set("max_iterations", 1);
    if (OneIn(8)) options.Set("gain_tolerance", Pick({0.0, 10.0}));
    if (OneIn(8)) options.Set("threads", 2);
    if (OneIn(8)) {
      const Bins start = RandomLabels(n_bins);
      options.SetInts("initial_labels", {start.begin(), start.end()});
    }
    if (OneIn(5))
      min_bin_rows =
          Pick<int>({1, 2, static_cast<int>(sample.rows()) / n_bins});
    options.Set("min_bin_rows", min_bin_rows);
    if (OneIn(8)) options.Set("min_bin_weight", Pick({1e-30, 1.0, 3.0}));
    if (OneIn(8)) options.Set("min_bin_effective_rows", Pick({1.0, 2.5}));
    if (!OneIn(3)) return;
    const Bins classes = RandomLabels(2);
    options.SetInts("classes", {classes.begin(), classes.end()});
    options.SetStrings("class_names", {"background", "signal"});
    if (!OneIn(2)) return;
    options.Set("floor_classes", 0);
    min_bin_rows = 0;
  }

  std::mt19937_64 engine_;
};

// Whether `action` succeeds. A refusal must be for a reason in the request.
template <typename Action>
bool Answered(const Action& action) {
  const Refusal refusal = RefusalOf(action);
  EXPECT_THAT(refusal.status,
              testing::AnyOf(SQ_OK, SQ_INVALID_ARGUMENT, SQ_INVALID_DATA,
                             SQ_REFUSED, SQ_INFEASIBLE, SQ_NO_SOLUTION))
      << refusal.message;
  return refusal.status == SQ_OK;
}

// SCOREQUANT_ODD_REQUESTS asks for a longer search.
int RequestCount() {
  const char* count = std::getenv("SCOREQUANT_ODD_REQUESTS");
  return count != nullptr ? std::atoi(count) : 3000;
}

void ExpectPromisesKept(const OddRequest& request, const Fitted& fit) {
  const Sample& sample = request.sample;
  if (!request.free_labels) {
    EXPECT_EQ(fit.Predicted(sample), fit.labels);
  }
  const api::Report information =
      InformationOf(sample, fit.labels, request.n_bins, request.options);
  EXPECT_EQ(fit.report.Ints("bin_counts"), information.Ints("bin_counts"));
  if (fit.report.Has("retention")) {
    EXPECT_NEAR(fit.retention(), information.Double("retention"), 1e-6);
  } else {
    EXPECT_THAT(fit.report.WarningCodes(),
                testing::Contains("nuisance_singular"));
  }
  EXPECT_GE(std::ranges::min(fit.report.Ints("bin_counts")),
            request.min_bin_rows);
}

TEST(OddRequests, FitsAreRefusedOrKeepTheirPromises) {
  int fits = 0;
  for (int seed = 0; seed < RequestCount(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const OddRequest request(seed);
    std::optional<Fitted> fit;
    Answered(
        [&] { fit.emplace(request.sample, request.n_bins, request.options); });
    if (!fit) continue;
    ++fits;
    EXPECT_NO_THROW(ExpectPromisesKept(request, *fit));
  }
  EXPECT_GT(fits, RequestCount() / 8);
}

TEST(OddRequests, AnyLabelsAreReportedOnOrRefused) {
  int answers = 0;
  for (int seed = 0; seed < RequestCount() / 3; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    OddRequest request(seed);
    api::Table table;
    if (!Answered(
            [&] { table = MakeTable(request.sample, request.options); })) {
      continue;
    }
    request.options.Set("max_nodes", 200).Set("score_error", 0.1);
    const auto ask = [&](auto function, const auto&... arguments) {
      answers += Answered([&] {
        api::Make<api::Report>(function, table, arguments..., request.options)
            .Json();
      });
    };
    const int64_t rows = request.sample.rows();
    const int32_t bins = request.n_bins;
    const Bins labels = request.RandomLabels(bins);
    ask(sq_table_report);
    ask(sq_labels_evaluate, labels.data(), rows, bins, table, 0.9);
    ask(sq_labels_compare, labels.data(), request.RandomLabels(3).data(), rows,
        bins, 3, 0.9);
    ask(sq_templates_report, labels.data(), rows, bins);
    ask(sq_certify_labels, labels.data(), rows, bins);
    ask(sq_certify_ceiling, bins);
    ask(sq_certify_optimum, bins);
    ask(sq_sweep, table, &bins, 1, 0.9);
  }
  EXPECT_GT(answers, RequestCount() / 2);
}

}  // namespace
}  // namespace scorequant::test
