#include <algorithm>
#include <cmath>
#include <filesystem>

#include "commands/commands.h"
#include "commands/demo_examples.h"
#include "commands/demo_mixture.h"
#include "data/labels.h"
#include "io/error.h"
#include "summary/retention.h"

namespace scorequant::cli {
namespace {

constexpr int64_t kDemoEvents = 10000;
constexpr int32_t kDemoBins = 4;
constexpr int kDemoScores = kDemoClasses - 1;
constexpr double kDemoLevel = 0.95;

// `inputs` are posteriors if there are priors, and else exact densities.
api::Table DemoTable(const Events& events, const std::vector<double>& inputs,
                     const std::vector<double>& priors = {}) {
  api::Options options;
  options.Set("transform_input", priors.empty() ? "ratios" : "posteriors")
      .SetDoubles("priors", priors)
      .SetDoubles("fractions", {kDemoFractions.begin(), kDemoFractions.end()})
      .Set("provenance", priors.empty() ? "exact" : "estimated_ratio")
      .SetInts("classes", events.classes);
  return api::Make<api::Table>(
      sq_table_from_transform,
      api::Make<api::Transform>(sq_transform_create, kDemoClasses, options),
      inputs.data(), std::ssize(events.x), kDemoClasses, kDemoClasses, 1,
      nullptr, options);
}

// The least eps for which, in every direction, the rms error is at most eps
// times the rms estimate: the root of det(Err - eps^2 V) = 0, for two scores.
double RelativeScoreError(const api::Table& estimated,
                          const api::Table& exact) {
  const auto e = RowsOf(estimated, kDemoEvents, kDemoScores);
  const auto s = RowsOf(exact, kDemoEvents, kDemoScores);
  std::array<double, 3> error{};  // Elements 00, 01 and 11.
  std::array<double, 3> size{};
  for (size_t i = 0; i < e.size(); i += kDemoScores) {
    for (size_t k = 0; k < 3; ++k) {
      const size_t a = i + k / 2;
      const size_t b = i + (k + 1) / 2;
      error[k] += (s[a] - e[a]) * (s[b] - e[b]);
      size[k] += e[a] * e[b];
    }
  }
  const auto mixed = [](const auto& p, const auto& q) {
    return (p[0] * q[2] + p[2] * q[0]) / 2 - p[1] * q[1];
  };
  const double half = mixed(error, size) / mixed(size, size);
  return std::sqrt(
      half + std::sqrt(std::max(
                 half * half - mixed(error, error) / mixed(size, size), 0.0)));
}

uint64_t DemoSeed(const Arguments& given) {
  const auto flag =
      std::ranges::find(given.library, "seed", &LibraryFlag::name);
  return flag == given.library.end() ? 0 : ParseWhole(*flag);
}

class Demo {
 public:
  explicit Demo(Session& session)
      : options_(session.Options({})),
        random_(DemoSeed(session.arguments)),
        fitted_(DrawEvents(kDemoEvents, random_)),
        fresh_(DrawEvents(kDemoEvents, random_)),
        truth_(DemoTable(fresh_, ClassDensities(fresh_))) {
    session.console.Attach(options_);
  }

  void AddExactScores(Summary& summary) const {
    const api::Rule rule = FitRule(DemoTable(fitted_, ClassDensities(fitted_)));
    const auto best = api::Make<api::Report>(sq_rule_evaluate, rule, truth_,
                                             nullptr, kDemoLevel, options_);
    const Labels labels = EqualFrequencyLabels();
    const auto usual =
        api::Make<api::Report>(sq_retention_ci, truth_, labels.data(),
                               kDemoEvents, kDemoBins, kDemoLevel, options_);
    summary.Say(Text(
        "Three Gaussians overlap in x, and we measure their fractions from ",
        kDemoBins, " bins. The bins are fitted on ", kDemoEvents,
        " events and checked on as many others."));
    summary.Say("");
    summary.Say(
        "1. With exact scores: the held-out retention of the Fisher "
        "information");
    summary.Add("Fitted bins    ", WithInterval(best.Child("interval")));
    summary.Add("Equal-frequency", WithInterval(usual));
  }

  void AddEstimatedScores(Summary& summary) {
    const std::vector<double> priors(kDemoFractions.begin(),
                                     kDemoFractions.end());
    summary.Say("");
    summary.Say(
        "2. With a classifier: posteriors, priors, scores, bins. Its retention "
        "is "
        "a surrogate, and what it reports need not be what it delivers.");
    summary.AddTable(
        {{"Training events", "closure", "reported", "delivered", "bracket",
          "by classes"},
         Rung("200", 200, priors),
         Rung("3200", 3200, priors),
         Rung("51200", 51200, priors),
         Rung("51200, wrong priors", 51200, {priors.rbegin(), priors.rend()})});
    summary.Say("");
    summary.Add("closure",
                "whether the scores have mean zero, as true ones do");
    summary.Add("reported", "held out, by the classifier's own scores");
    summary.Add("delivered",
                "by the true scores, in the same bins (report --truth)");
    summary.Add(
        "bracket",
        "proved limits on that, from the scores' error (--score-error)");
    summary.Add("by classes",
                "true over reported binned information, from the simulator's "
                "labels alone (report --class)");
  }

 private:
  api::Rule FitRule(const api::Table& table) const {
    return api::Make<api::Rule>(
        sq_partition_rule, api::Make<api::Partition>(sq_partition_create, table,
                                                     kDemoBins, options_));
  }

  // Cut at the quantiles of x among the fitted events.
  Labels EqualFrequencyLabels() const {
    std::vector<double> sorted = fitted_.x;
    std::ranges::sort(sorted);
    Labels labels;
    for (const double x : fresh_.x) {
      const auto below = std::ranges::lower_bound(sorted, x) - sorted.begin();
      labels.push_back(
          static_cast<int32_t>(below * kDemoBins / (kDemoEvents + 1)));
    }
    return labels;
  }

  Names Rung(const std::string& name, int64_t training_events,
             const std::vector<double>& priors) {
    const Events training = DrawEvents(training_events, random_);
    const api::Rule rule =
        FitRule(DemoTable(fitted_, SlotPosteriors(training, fitted_), priors));
    const api::Table table =
        DemoTable(fresh_, SlotPosteriors(training, fresh_), priors);
    const auto result = api::Make<api::Report>(
        sq_rule_evaluate, rule, table, truth_, kDemoLevel,
        api::Options().Set("score_error", RelativeScoreError(table, truth_)));
    const auto end = [&](const char* field) {
      return Fraction(result.DoubleOrNan(field)).substr(0, 5);
    };
    return {
        name,
        result.String("information.closure.status"),
        Fraction(result.DoubleOrNan("interval.corrected_estimate")),
        Fraction(result.DoubleOrNan("delivered_interval.corrected_estimate")),
        end("information.bracket.lower") + "-" +
            end("information.bracket.upper"),
        Fraction(
            result.DoubleOrNan("class_information.ratio.corrected_estimate"))};
  }

  api::Options options_;
  std::mt19937_64 random_;
  Events fitted_;
  Events fresh_;
  api::Table truth_;
};

// The names are common ones, so a file that differs is never replaced.
void WriteExamples(Session& session) {
  const std::filesystem::path folder = session.arguments.examples;
  ExampleFiles files;
  for (const auto example : {SearchExample, EftExample, MulticlassExample,
                             MixtureExample, TwoClassExample}) {
    files.merge(example(DemoSeed(session.arguments)));
  }
  std::error_code problem;
  for (const auto& [name, text] : files) {
    const std::string path = folder / name;
    if (!std::filesystem::exists(path, problem)) continue;
    if (std::filesystem::file_size(path, problem) != text.size() ||
        Input(path).ReadAll() != text) {
      Fail("--examples would overwrite ", path, "; name another folder");
    }
  }
  std::filesystem::create_directories(folder, problem);
  if (problem) Fail("cannot make ", folder.string(), ": ", problem.message());
  for (const auto& [name, text] : files) {
    WriteWhole(session.Create(folder / name), text);
  }
  Summary summary;
  summary.Say(
      Text("Wrote ", files.size(), " example files in ", folder.string()));
  session.Show(summary);
}

}  // namespace

void RunDemo(Session& session) {
  if (!session.arguments.examples.empty()) return WriteExamples(session);
  Demo demo(session);
  Summary summary;
  demo.AddExactScores(summary);
  demo.AddEstimatedScores(summary);
  session.Show(summary);
}

}  // namespace scorequant::cli
