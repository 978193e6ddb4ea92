#include "information/templates.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "information/whitening.h"
#include "numerics/linear_algebra.h"

namespace scorequant {
namespace {

bool AnyRows(std::span<const double> counts) {
  return std::ranges::any_of(counts, [](double count) { return count > 0; });
}

// a + b, where each is zero beyond its own shape.
Matrix PaddedSum(const Matrix& a, const Matrix& b) {
  Matrix sum(std::max(a.rows(), b.rows()), std::max(a.columns(), b.columns()));
  for (const Matrix* term : {&a, &b}) {
    for (int i = 0; i < term->rows(); ++i) {
      AddScaled(1, term->row(i), sum.row(i));
    }
  }
  return sum;
}

void FlagEntries(const TemplateSums& sums, std::span<const std::string> names,
                 TemplateFit& fit) {
  for (int b = 0; b < sums.n_bins(); ++b) {
    for (int c = 0; c < sums.n_classes(); ++c) {
      if (sums.counts(b, c) > 0 && !(sums.weights(b, c) < 0)) continue;
      TemplateEntries& entries =
          sums.counts(b, c) == 0 ? fit.empty : fit.negative;
      entries.bins.push_back(b);
      entries.classes.push_back(c);
    }
  }
  const auto warn = [&](const TemplateEntries& entries, const char* code,
                        const char* fault, const char* advice) {
    if (entries.bins.empty()) return;
    constexpr size_t kMostNamed = 6;
    const size_t named = std::min(entries.bins.size(), kMostNamed);
    std::string text;
    for (size_t i = 0; i < named; ++i) {
      text += Text(i > 0 ? ", " : "", "bin ", Index{entries.bins[i]}, " has ",
                   fault, " '", names[entries.classes[i]], "'");
    }
    if (named < entries.bins.size()) {
      text += Text(", and ", entries.bins.size() - named, " more");
    }
    fit.warnings.push_back({code, Text(text, "; ", advice)});
  };
  warn(fit.empty, "empty_template", "no rows of",
       "a fit takes such a yield as exactly zero, and its errors may be too "
       "small; floors on the class prevent this");
  warn(fit.negative, "negative_template", "a negative yield of",
       "a fit may reach a negative expected count; use fewer bins or floors");
}

void FlagImpossibleFit(const TemplateSums& sums, TemplateFit& fit) {
  for (int b = 0; b < sums.n_bins() && fit.possible; ++b) {
    bool in_range = true;
    for (int c = 0; c < sums.n_classes(); ++c) {
      in_range &=
          sums.counts(b, c) == 0 || std::isnormal(sums.squared_weights(b, c));
    }
    if (!in_range) {
      fit.possible = false;
      fit.warnings.push_back(
          {"range", Text("a sum of squared weights in bin ", Index{b},
                         " is outside the range of a double, so there is no "
                         "workspace; rescale the weights")});
    } else if (AnyRows(sums.counts.row(b)) && fit.bin_yields[b] <= 0) {
      fit.possible = false;
      fit.warnings.push_back(
          {"nonpositive_bin",
           Text("bin ", Index{b}, " has a yield of ", fit.bin_yields[b],
                ", which no Poisson count can expect, so there is no "
                "workspace; use fewer bins or floors")});
    }
  }
}

void AddNormalizationErrors(const TemplateSums& sums, TemplateFit& fit) {
  Matrix shares(sums.n_bins(), sums.n_classes());
  for (int b = 0; b < sums.n_bins(); ++b) {
    if (fit.bin_yields[b] == 0) continue;
    AddScaled(1 / fit.bin_yields[b], sums.weights.row(b), shares.row(b));
  }
  fit.information = WeightedGram(shares, fit.bin_yields);

  // T' I T = 1, so the covariance is T T'.
  const Whitening whitening = Whiten(fit.information);
  for (int c = 0; c < sums.n_classes(); ++c) {
    const std::span<const double> row = whitening.transform.row(c);
    fit.sigmas[c] =
        whitening.identified[c] ? std::sqrt(Dot(row, row)) : kInfinity;
  }
  if (whitening.rank() < sums.n_classes()) {
    fit.warnings.push_back(
        {"rank", Text("the templates have rank ", whitening.rank(), " of ",
                      sums.n_classes(),
                      "; a fit cannot determine every normalization")});
  }
}

}  // namespace

void TemplateSums::Merge(const TemplateSums& other) {
  if (has_classes != other.has_classes &&
      AnyRows((has_classes ? other : *this).counts.values())) {
    Fail(Status::kInvalidArgument,
         "some batches have classes and others have none");
  }
  *this = {PaddedSum(counts, other.counts), PaddedSum(weights, other.weights),
           PaddedSum(squared_weights, other.squared_weights),
           has_classes || other.has_classes};
}

TemplateSums SumTemplates(Context& context, const Table& table,
                          const Labels& labels) {
  const bool has_classes = table.n_classes() > 0;
  const int classes = std::max(1, table.n_classes());
  const int64_t entries = int64_t{labels.n_bins()} * classes;
  const std::vector<double> totals = context.SumOverRows(
      table.rows(), 3 * entries, [&](RowRange range, std::span<double> chunk) {
        for (int64_t i = range.begin; i < range.end; ++i) {
          if (table.weight(i) == 0) continue;
          const int entry =
              labels[i] * classes + (has_classes ? table.row_class(i) : 0);
          const double w = table.scaled_weight(i);
          chunk[entry] += 1;
          chunk[entries + entry] += w;
          chunk[2 * entries + entry] += table.SquaredWeight(w);
        }
      });

  // Part p is a sum of the p-th powers of scaled weights.
  const auto raw_part = [&](int power) {
    Matrix part(labels.n_bins(), classes,
                std::span(totals).subspan(power * entries, entries));
    for (double& value : part.values()) {
      for (int p = 0; p < power; ++p) value /= table.scaling().weight;
    }
    return part;
  };
  return {raw_part(0), raw_part(1), raw_part(2), has_classes};
}

TemplateFit AssessTemplates(const TemplateSums& sums,
                            std::span<const std::string> class_names) {
  TemplateFit fit;
  for (int b = 0; b < sums.n_bins(); ++b) {
    const std::span<const double> yields = sums.weights.row(b);
    fit.bin_yields.push_back(
        std::accumulate(yields.begin(), yields.end(), 0.0));
  }
  fit.sigmas.assign(sums.n_classes(), kNoValue);
  FlagEntries(sums, class_names, fit);
  FlagImpossibleFit(sums, fit);
  if (fit.possible) AddNormalizationErrors(sums, fit);
  return fit;
}

}  // namespace scorequant
