// The examples for bins on scores.

#include <numeric>

#include "commands/demo_examples.h"
#include "commands/demo_mixture.h"
#include "io/strings.h"

namespace scorequant::cli {
namespace {

constexpr int kMixtureRows = 4000;
constexpr ClassValues kTrainingShares = {1, 1, 2};

std::string EightDigits(double value) {
  return Formatted(value, std::chars_format::general, 8);
}

Events DrawMixture(PortableDraws& draws) {
  Events events;
  for (int row = 0; row < kMixtureRows; ++row) {
    double rest = draws.Uniform();
    int c = 0;
    while (c + 1 < kDemoClasses && rest >= kDemoFractions[c]) {
      rest -= kDemoFractions[c++];
    }
    events.classes.push_back(c);
    events.x.push_back(kDemoMeans[c] + kDemoWidths[c] * draws.Normal());
  }
  return events;
}

double MixedDensity(const ClassValues& shares, const double* densities) {
  return std::inner_product(shares.begin(), shares.end(), densities, 0.0);
}

// The scores of the first two fractions; the third takes up the remainder.
std::string ScoreCells(const double* densities) {
  const double mixed = MixedDensity(kDemoFractions, densities);
  return Text(EightDigits((densities[0] - densities[2]) / mixed), ",",
              EightDigits((densities[1] - densities[2]) / mixed));
}

std::string ScoreRows(PortableDraws& draws) {
  const std::vector<double> densities = ClassDensities(DrawMixture(draws));
  std::string text = "score_a,score_b,w\n";
  for (size_t i = 0; i < densities.size(); i += kDemoClasses) {
    text += Text(ScoreCells(&densities[i]), ",",
                 FiveDecimals(0.5 + draws.Uniform()), "\n");
  }
  return text;
}

// The classifier is calibrated, but sees x with a unit Gaussian error.
std::string PosteriorRows(PortableDraws& draws) {
  const Events events = DrawMixture(draws);
  const std::vector<double> densities = ClassDensities(events);
  std::string text = "p_a,p_b,p_c,label,true_a,true_b\n";
  for (size_t row = 0; row < events.x.size(); ++row) {
    const double seen = events.x[row] + draws.Normal();
    ClassValues blurred{};
    for (int c = 0; c < kDemoClasses; ++c) {
      const double width = std::hypot(kDemoWidths[c], 1.0);
      const double z = (seen - kDemoMeans[c]) / width;
      blurred[c] = std::exp(-z * z / 2) / width;
    }
    const double total = MixedDensity(kTrainingShares, blurred.data());
    for (int c = 0; c < kDemoClasses; ++c) {
      text += Text(EightDigits(kTrainingShares[c] * blurred[c] / total), ",");
    }
    text += Text(events.classes[row], ",",
                 ScoreCells(&densities[row * kDemoClasses]), "\n");
  }
  return text;
}

}  // namespace

ExampleFiles MixtureExample(uint64_t seed) {
  PortableDraws draws(seed);
  ExampleFiles files;
  files["scores.csv"] = ScoreRows(draws);
  files["more_scores.csv"] = ScoreRows(draws);
  files["posteriors.csv"] = PosteriorRows(draws);
  files["more_posteriors.csv"] = PosteriorRows(draws);
  return files;
}

// Unit Gaussians at -1 and 1 have the log likelihood ratio 2 x.
ExampleFiles TwoClassExample(uint64_t seed) {
  constexpr int kRows = 2000;
  PortableDraws draws(seed);
  std::string text = "p_signal,weight,label\n";
  for (const bool signal : {false, true}) {
    for (int row = 0; row < kRows; ++row) {
      const double x = (signal ? 1 : -1) + draws.Normal();
      text += Text(EightDigits(1 / (1 + std::exp(-2 * x))), ",",
                   (signal ? 50.0 : 5000.0) / kRows, ",",
                   signal ? "signal" : "background", "\n");
    }
  }
  return {{"two_classes.csv", text}};
}

}  // namespace scorequant::cli
