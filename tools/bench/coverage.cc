// How often the 95% intervals cover the truth, as Markdown tables.
//
//   coverage           the whole study
//   coverage --quick   the published law alone, on fewer samples
//
// Fails unless the first table agrees with the published one.

#include <array>
#include <cmath>
#include <cstdio>
#include <string>
#include <string_view>

#include "api.h"
#include "coverage_laws.h"

namespace scorequant::coverage {
namespace {

constexpr double kLevel = 0.95;

class Moments {
 public:
  void Add(double value) {
    ++count_;
    sum_ += value;
    squares_ += value * value;
  }
  int count() const { return count_; }
  double Mean() const { return sum_ / count_; }
  double Deviation() const {
    return std::sqrt((squares_ - sum_ * Mean()) / (count_ - 1));
  }

 private:
  int count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

// Counts only the samples that got an interval.
struct Coverage {
  void Add(const api::Report& report, double truth) {
    const auto add = [&](const char* lower, const char* upper, Moments& hits) {
      if (!report.Has(lower)) return;
      hits.Add(report.Double(lower) <= truth && truth <= report.Double(upper));
    };
    add("lower", "upper", delta);
    add("jackknife_lower", "jackknife_upper", jackknife);
  }

  Moments delta;
  Moments jackknife;
};

api::Table TableOf(const Events& events, int64_t rows,
                   const sq_options* options) {
  return api::Make<api::Table>(
      sq_table_create, events.scores.data(), rows, events.columns,
      events.columns, 1,
      events.weights.empty() ? nullptr : events.weights.data(), options);
}

api::Report AskRetention(const Events& events, int n_bins,
                         const sq_options* options) {
  return api::Make<api::Report>(
      sq_retention_ci, TableOf(events, events.size(), options),
      events.labels.data(), events.size(), n_bins, kLevel, options);
}

// ---- The published law -----------------------------------------------------

struct Published {
  int n;
  double coverage;
  double deviation;
  double standard_error;
  double covers_reported;
  double jackknife;  // From an independent simulation, to 0.004.
};

// `spread` is that of one sample; the reference rests on 2,000.
bool Agrees(const char* what, double found, int samples, double reference,
            double spread, double rounding) {
  const double error = spread * std::sqrt(1.0 / samples + 1.0 / 2000);
  if (std::abs(found - reference) <= 3 * error + rounding) return true;
  std::fprintf(stderr, "%s is %g, not %g +- %g\n", what, found, reference,
               error);
  return false;
}

bool RunPublishedRow(const Published& row, int samples) {
  constexpr double kTrueRetention = 0.893663, kReportedRetention = 0.967064;
  Engine engine(row.n);
  Coverage truth, reported;
  Moments estimates, errors;
  for (int sample = 0; sample < samples; ++sample) {
    const api::Report report =
        AskRetention(Draw(WeakClassifier, row.n, engine), 4, nullptr);
    truth.Add(report, kTrueRetention);
    reported.Add(report, kReportedRetention);
    estimates.Add(report.Double("estimate"));
    errors.Add(report.Double("standard_error"));
  }
  std::printf("| %d | %.3f | %.5f | %.5f | %.3f | %.3f |\n", row.n,
              truth.delta.Mean(), estimates.Deviation(), errors.Mean(),
              reported.delta.Mean(), truth.jackknife.Mean());
  const auto same_mean = [&](const char* what, const Moments& found,
                             double reference, double rounding) {
    return Agrees(what, found.Mean(), samples, reference, found.Deviation(),
                  rounding);
  };
  bool agrees = same_mean("coverage", truth.delta, row.coverage, 5e-4);
  agrees &= Agrees("the SD", estimates.Deviation(), samples, row.deviation,
                   row.deviation / std::sqrt(2), 5e-6);
  agrees &= same_mean("the standard error", errors, row.standard_error, 5e-6);
  agrees &= same_mean("coverage of the reported retention", reported.delta,
                      row.covers_reported, 5e-4);
  agrees &=
      same_mean("jackknife coverage", truth.jackknife, row.jackknife, 5e-4);
  if (row.n <= 300 && truth.jackknife.Mean() < 0.94) {
    std::fputs("the jackknife covers less than 0.94\n", stderr);
    return false;
  }
  return agrees;
}

bool RunPublished(int samples) {
  std::puts(
      "| n | delta method | SD of the estimate | mean standard error | covers "
      "the reported 0.967 | jackknife |\n|---|---|---|---|---|---|");
  bool agrees = true;
  for (const Published& row :
       std::to_array<Published>({{100, 0.913, 0.02335, 0.02255, 0.046, 0.967},
                                 {300, 0.934, 0.01356, 0.01342, 0, 0.959},
                                 {1000, 0.953, 0.00738, 0.00742, 0, 0.952},
                                 {3000, 0.949, 0.00433, 0.00429, 0, 0.945}})) {
    agrees &= RunPublishedRow(row, samples);
  }
  return agrees;
}

// ---- Other laws: samples from a pool, whose own figure is the truth --------

enum class Question {
  kGeometric,
  kArithmetic,
  kProfiled,
  kAgainstFourBins,
  kAgainstRareMistakes,
  kClassInformation
};
enum class Weights { kNone, kLognormal, kOversampled, kSigned };

struct Study {
  const char* name;
  Law law;
  int n_bins;
  Question question = Question::kGeometric;
  Weights weights = Weights::kNone;
};

std::vector<int32_t> FrozenLabels(const Events& pool, int n_bins) {
  constexpr int64_t kFittedRows = 50000;
  const auto rule = api::Make<api::Rule>(
      sq_partition_rule,
      api::Make<api::Partition>(sq_partition_create,
                                TableOf(pool, kFittedRows, nullptr), n_bins,
                                nullptr));
  std::vector<int32_t> labels(pool.size());
  api::Check(sq_rule_predict, rule, pool.scores.data(), pool.size(),
             pool.columns, pool.columns, 1, nullptr, labels.data());
  return labels;
}

Events MakePool(const Study& study, Engine& engine) {
  Events pool = Draw(study.law, 1000000, engine);
  pool.labels = FrozenLabels(pool, study.n_bins);
  if (study.question == Question::kAgainstFourBins) {
    pool.rival_labels = FrozenLabels(pool, 4);
  } else if (study.question == Question::kAgainstRareMistakes) {
    pool.rival_labels = pool.labels;
    for (int64_t i = 0; i < pool.size(); i += 250) {
      pool.rival_labels[i] = (pool.labels[i] + 1) % study.n_bins;
    }
  }
  return pool;
}

api::Report Ask(const Study& study, const Events& events) {
  api::Options options = api::Options().Set("model", "normalized");
  if (study.weights == Weights::kSigned) options.Set("weight_kind", "signed");
  if (!events.rival_labels.empty()) {
    return api::Make<api::Report>(
        sq_labels_compare, TableOf(events, events.size(), options),
        events.labels.data(), events.rival_labels.data(), events.size(),
        study.n_bins, study.n_bins, kLevel, options);
  }
  if (study.question == Question::kClassInformation) {
    options.SetInts("classes", events.classes)
        .SetDoubles("fractions", {0.5, 0.3, 0.2});
    return api::Make<api::Report>(sq_labels_evaluate,
                                  TableOf(events, events.size(), options),
                                  events.labels.data(), events.size(),
                                  study.n_bins, nullptr, kLevel, options)
        .Child("class_information");
  }
  if (study.question == Question::kArithmetic)
    options.Set("criterion", "trace");
  if (study.question == Question::kProfiled) {
    options.Set("criterion", "profiled").Set("interest", 0);
  }
  return AskRetention(events, study.n_bins, options);
}

class Sampler {
 public:
  Sampler(const Events& pool, Weights weights)
      : pool_(pool), weights_(weights), any_row_(0, pool.size() - 1) {
    if (weights != Weights::kOversampled) return;
    // For a scalar score of variance 1.
    for (const double score : pool.scores) odds_.push_back(0.3 + score * score);
    by_odds_ = {odds_.begin(), odds_.end()};
  }

  Events Take(int count, Engine& engine) {
    Events events{pool_.columns};
    for (int taken = 0; taken < count; ++taken) {
      const int64_t i = odds_.empty() ? any_row_(engine) : by_odds_(engine);
      const auto copy = [i](const auto& from, auto& to, int width) {
        if (from.empty()) return;
        to.insert(to.end(), from.begin() + i * width,
                  from.begin() + (i + 1) * width);
      };
      copy(pool_.scores, events.scores, pool_.columns);
      copy(pool_.labels, events.labels, 1);
      copy(pool_.rival_labels, events.rival_labels, 1);
      copy(pool_.classes, events.classes, 1);
      events.weights.push_back(Weight(i, engine));
    }
    return events;
  }

 private:
  double Weight(int64_t row, Engine& engine) const {
    if (weights_ == Weights::kOversampled) return 1 / odds_[row];
    if (weights_ == Weights::kLognormal) {
      return std::lognormal_distribution<double>()(engine);
    }
    return weights_ == Weights::kSigned && engine() % 10 == 0 ? -1 : 1;
  }

  const Events& pool_;
  Weights weights_;
  std::uniform_int_distribution<int64_t> any_row_;
  std::vector<double> odds_;
  std::discrete_distribution<int64_t> by_odds_;
};

void RunStudy(const Study& study, int samples) {
  Engine engine(1);
  const Events pool = MakePool(study, engine);
  const double truth = Ask(study, pool).Double("estimate");
  Sampler sampler(pool, study.weights);
  std::printf("| %s | %d | %.3f |", study.name, study.n_bins, truth);
  for (const int n : {100, 300, 1000}) {
    Coverage coverage;
    for (int sample = 0; sample < samples; ++sample) {
      coverage.Add(Ask(study, sampler.Take(n, engine)), truth);
    }
    std::printf(" %.3f / %.3f", coverage.delta.Mean(),
                coverage.jackknife.Mean());
    const double unanswered =
        100 - 100.0 * coverage.jackknife.count() / samples;
    if (unanswered >= 1) std::printf(" (%.0f%% none)", unanswered);
    std::printf(" |");
  }
  std::puts("");
}

void RunStudies(int samples) {
  using enum Question;
  std::puts(
      "\n| law | bins | truth | n = 100 | n = 300 | n = 1000 |\n"
      "|---|---|---|---|---|---|");
  for (const Study& study : std::to_array<Study>({
           {"mixture", ThreeGaussians, 4},
           {"mixture", ThreeGaussians, 16},
           {"logistic", Logistic, 8},
           {"Gauss, d = 1", Gaussian<1>, 4},
           {"Gauss, d = 2", Gaussian<2>, 32},
           {"Gauss, d = 3", Gaussian<3>, 8},
           {"Gauss, d = 5", Gaussian<5>, 12},
           {"mixture, arithmetic", ThreeGaussians, 4, kArithmetic},
           {"mixture, profiled", ThreeGaussians, 4, kProfiled},
           {"mixture, lognormal weights", ThreeGaussians, 4, kGeometric,
            Weights::kLognormal},
           {"mixture, 10% of weights -1", ThreeGaussians, 4, kGeometric,
            Weights::kSigned},
           {"mixture, J from class labels", ThreeGaussians, 4,
            kClassInformation},
           {"mixture, minus 4 bins", ThreeGaussians, 16, kAgainstFourBins},
           {"mixture, minus the same with 0.4% misbinned", ThreeGaussians, 4,
            kAgainstRareMistakes},
           {"Gauss, d = 1", Gaussian<1>, 16},
           {"Gauss, mean and scale", MeanAndScale, 6},
           {"exponential", Exponential, 4},
           {"chi-square(1)", ChiSquare, 4},
           {"Student t(5)", Student, 4},
           {"Gauss, d = 1, tails oversampled", Gaussian<1>, 16, kGeometric,
            Weights::kOversampled},
           {"exponential, tails oversampled", Exponential, 4, kGeometric,
            Weights::kOversampled},
       })) {
    RunStudy(study, samples);
  }
}

}  // namespace
}  // namespace scorequant::coverage

int main(int argc, char** argv) try {
  const bool quick = argc == 2 && std::string_view(argv[1]) == "--quick";
  if (argc > 1 && !quick) {
    std::fputs("usage: coverage [--quick]\n", stderr);
    return 2;
  }
  const bool agrees = scorequant::coverage::RunPublished(quick ? 2000 : 20000);
  if (!quick) scorequant::coverage::RunStudies(4000);
  return agrees ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "coverage: %s\n", failure.what());
  return 1;
}
