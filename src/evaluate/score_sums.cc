#include "evaluate/score_sums.h"

#include <utility>

#include "information/whitened_bins.h"
#include "numerics/linear_algebra.h"
#include "uncertainty/closure.h"

namespace scorequant {
namespace {

// A bin with fewer effective rows is nearly empty.
constexpr double kSparseRows = 10;

std::optional<Warning> FaultOfWeights(const ScoreSums& sums) {
  if (const int bin = FirstNonpositiveBin(sums.bins); bin >= 0) {
    return Warning{"nonpositive_weight",
                   Text("bin ", Index{bin}, " has weight ",
                        sums.bins.weights[bin] / sums.bins.scaling.weight,
                        ", so there is no retention; use more rows, fewer "
                        "bins or floors")};
  }
  if (sums.row_counts.negative_rows == 0) return std::nullopt;
  const WhitenedBins bins = WhitenBins(sums.bins, sums.criterion);
  if (!IsSemidefinite(bins.unbinned)) {
    return Warning{"nonpositive_weight",
                   "the signed weights make the unbinned information negative "
                   "in some direction, so there is no retention; use more "
                   "rows"};
  }
  if (KeepsMoreThanAll(bins)) return ExcessWarning();
  return std::nullopt;
}

void SurveyBins(const BinSums& bins, Assessment& assessment) {
  int sparse = 0;
  for (int b = 0; b < bins.n_bins(); ++b) {
    if (bins.counts[b] == 0) {
      ++assessment.empty_bins;
      continue;
    }
    const double rows = bins.EffectiveRows(b);
    sparse += rows < kSparseRows ? 1 : 0;
    if (rows < assessment.thinnest_effective_rows) {
      assessment.thinnest_bin = b;
      assessment.thinnest_effective_rows = rows;
    }
  }
  if (sparse == 0) return;
  assessment.warnings.push_back(
      {"sparse_bins", Text("nearly empty bins, of under ", kSparseRows,
                           " effective rows: ", sparse, " of ", bins.n_bins(),
                           " (bin ", Index{assessment.thinnest_bin}, " has ",
                           assessment.thinnest_effective_rows,
                           "); the plug-in retention is then too high, and the "
                           "interval is wide")});
}

}  // namespace

void ScoreSums::Merge(const ScoreSums& other) {
  row_counts.Add(other.row_counts);
  bins.Merge(other.bins);
  closure.Merge(other.closure);
}

Statistic ScoreSums::Retention(ScoreSource source) const {
  return {Statistic::Kind::kRetention,
          bins,
          criterion,
          description.model,
          description.weight_kind,
          std::move(source)};
}

ScoreSums SumScores(Context& context, const Table& table, const Labels& labels,
                    const Criterion& criterion) {
  BinSums bins = SumBins(context, table, labels);
  // Outside information is scaled with its column, even one that stays zero.
  for (int j = 0; j < criterion.outside.rows(); ++j) {
    bool zeros = bins.scaling.columns[j] == Scaling::kOfZeros &&
                 bins.second_moments(j, j) == 0;
    for (int b = 0; b < bins.n_bins(); ++b) zeros &= bins.origins(b, j) == 0;
    if (zeros && criterion.outside(j, j) != 0) bins.scaling.columns[j] = 1;
  }
  return {table.description(), criterion, table.row_counts(), std::move(bins),
          SumClosure(context, table)};
}

BinSums SelectColumns(BinSums sums, std::span<const int> columns) {
  Matrix choice(sums.columns(), static_cast<int>(columns.size()));
  std::vector<double> scales;
  for (int k = 0; k < choice.columns(); ++k) {
    choice(columns[k], k) = 1;
    scales.push_back(sums.scaling.columns[columns[k]]);
  }
  sums.scaling.columns = std::move(scales);
  if (!sums.sample.empty()) sums.sample = Product(sums.sample, choice);
  sums.origins = Product(sums.origins, choice);
  sums.first_moments = Product(sums.first_moments, choice);
  sums.second_moments = Submatrix(sums.second_moments, columns);
  return sums;
}

Assessment Assess(const ScoreSums& sums) {
  if (sums.row_counts.weighted_rows == 0) {
    Fail(Status::kInvalidData, "there are no rows with weight");
  }
  Assessment assessment;
  if (const std::optional<Warning> fault = FaultOfWeights(sums)) {
    assessment.warnings.push_back(*fault);
  } else {
    const Information& information = assessment.information.emplace(
        ComputeInformation(sums.bins, sums.criterion, sums.description.model));
    assessment.retention = information.Retention(sums.criterion.kind);
    assessment.signal =
        MeasureSignal(sums.bins, sums.criterion, sums.description, information);
    for (const Warning& warning : information.warnings) {
      if (sums.criterion.Heeds(warning.code)) {
        assessment.warnings.push_back(warning);
      }
    }
    if (information.rank < sums.bins.columns()) {
      assessment.warnings.push_back(
          {"singular_full",
           "an interval needs scores of full rank, since these rows cannot "
           "show that others lack the direction too; leave out the redundant "
           "columns"});
    }
  }
  SurveyBins(sums.bins, assessment);
  return assessment;
}

Warnings WarningsOnScores(const ClosureSums& closure,
                          const Description& description) {
  Warnings warnings = CheckClosure(closure, description).warnings;
  if (Estimated(description)) {
    warnings.push_back(
        {"surrogate",
         "the scores are estimated: the interval is around the surrogate "
         "retention, and the true retention may lie outside it"});
  }
  return warnings;
}

bool Estimated(const Description& description) {
  return !description.exact() && description.provenance != Provenance::kUnknown;
}

Warning HeldOutWarning() {
  return {"rule_not_classifier",
          "held-out rows with estimated scores check the rule, not the "
          "classifier; an evaluation with true scores, or with class labels "
          "and their fractions or yields, checks both"};
}

Warning TrainingRowsWarning(std::string_view bins_name) {
  return {
      "training_rows",
      Text(bins_name,
           " was fitted on these rows, or on many of them, so its retention is "
           "too high and has no interval; use rows that were held out, or the "
           "interval that came with its fit")};
}

}  // namespace scorequant
