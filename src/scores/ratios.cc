#include "scores/ratios.h"

#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "numerics/error.h"
#include "scores/transform.h"

namespace scorequant {
namespace {

// Admits ten posteriors rounded to four decimals. Scores do not depend on a
// factor common to a row, so this only serves to catch the wrong columns.
constexpr double kPosteriorTolerance = 5e-4;

// One row, changed in place from inputs to outputs.
struct WorkingRow {
  [[noreturn]] void Refuse(const std::string& cause) const {
    Fail(Status::kInvalidData, "row ", Row{number}, ": ", cause);
  }
  [[noreturn]] void RefuseValue(int column, std::string_view noun,
                                std::string_view cause) const {
    Fail(Status::kInvalidData, "row ", Row{number}, ", column ", Index{column},
         names.empty() ? "" : Text(" ('", names[column], "')"), ": the ", noun,
         " ",
         std::isnan(values[column]) ? "is missing or NaN"
                                    : Text(values[column], " ", cause));
  }
  int size() const { return static_cast<int>(values.size()); }

  int64_t number = 0;
  std::span<const std::string> names;
  std::vector<double> values;
};

void RequireFinite(const WorkingRow& row, std::string_view noun) {
  for (int k = 0; k < row.size(); ++k) {
    if (!std::isfinite(row.values[k])) {
      row.RefuseValue(k, noun, "is not finite");
    }
  }
}

void RequireRatios(const WorkingRow& row) {
  for (int k = 0; k < row.size(); ++k) {
    if (!(row.values[k] >= 0 && row.values[k] < kInfinity)) {
      row.RefuseValue(k, "ratio", "is negative or not finite");
    }
  }
}

void RequirePosteriors(const WorkingRow& row, int first, int count) {
  double sum = 0;
  for (int k = first; k < first + count; ++k) {
    if (!(row.values[k] >= 0 && row.values[k] <= 1 + kPosteriorTolerance)) {
      row.RefuseValue(k, "posterior", "is outside 0 to 1");
    }
    sum += row.values[k];
  }
  if (std::abs(sum - 1) > kPosteriorTolerance) {
    row.Refuse(Text("the posteriors in columns ", Index{first}, " to ",
                    Index{first + count - 1}, " sum to ", sum, ", not 1"));
  }
}

void DivideByPriors(std::span<const double> priors, WorkingRow& row) {
  RequirePosteriors(row, 0, row.size());
  for (int k = 0; k < row.size(); ++k) row.values[k] /= priors[k];
}

double Denominator(std::span<const double> reference, const WorkingRow& row,
                   std::string_view noun) {
  const double sum = Dot(reference, row.values);
  if (!(sum >= std::numeric_limits<double>::min() && sum < kInfinity)) {
    row.Refuse(Text("the denominator, the sum over classes weighted by the ",
                    noun, ", is ", sum,
                    sum <= 0 ? " but must be positive"
                             : ", outside the range of a double"));
  }
  return sum;
}

void ClassScores(const Transform& transform, WorkingRow& row) {
  if (transform.fractions.empty()) {
    const double intensity = Denominator(transform.yields, row, "yields");
    for (double& value : row.values) value /= intensity;
    return;
  }
  const double density = Denominator(transform.fractions, row, "fractions");
  const double dependent = row.values[transform.dependent_component];
  for (int j = 0; j + 1 < row.size(); ++j) {
    const int k = j < transform.dependent_component ? j : j + 1;
    row.values[j] = (row.values[k] - dependent) / density;
  }
}

void CentralScores(const Transform& transform, WorkingRow& row) {
  for (int minus = 0; minus < row.size(); minus += 2) {
    const int plus = minus + 1;
    RequirePosteriors(row, minus, 2);
    for (const int k : {minus, plus}) {
      if (row.values[k] == 0 || row.values[k] >= 1) {
        row.RefuseValue(k, "posterior", "has no finite logit");
      }
    }
    const double log_ratio =
        std::log((row.values[plus] * transform.priors[minus]) /
                 (row.values[minus] * transform.priors[plus]));
    row.values[minus / 2] = log_ratio / (2 * transform.deltas[minus / 2]);
  }
}

void ToScores(const Transform& transform, WorkingRow& row) {
  switch (transform.input) {
    case TransformInput::kPosteriors:
      DivideByPriors(transform.priors, row);
      return ClassScores(transform, row);
    case TransformInput::kRatios:
      RequireRatios(row);
      return ClassScores(transform, row);
    case TransformInput::kComponents:
      RequireFinite(row, "component");
      return ClassScores(transform, row);
    case TransformInput::kCentral:
      return CentralScores(transform, row);
    case TransformInput::kScores:
      return RequireFinite(row, "score");
  }
}

// `map` leaves a row's outputs at the front of its values.
void MapRows(Context& context, Strided<const double> inputs,
             std::span<const std::string> names, int64_t first_row,
             Strided<double> outputs, const auto& map) {
  context.ForEachChunk(inputs.rows, [&](RowRange range, int) {
    WorkingRow row{0, names, std::vector<double>(inputs.columns)};
    for (int64_t i = range.begin; i < range.end; ++i) {
      row.number = first_row + i;
      for (int k = 0; k < row.size(); ++k) row.values[k] = inputs(i, k);
      map(row);
      for (int j = 0; j < outputs.columns; ++j) {
        if (!std::isfinite(row.values[j])) {
          row.Refuse(Text("output ", Index{j}, " overflows"));
        }
        outputs(i, j) = row.values[j];
      }
    }
  });
}

}  // namespace

void RatiosFromPosteriors(Context& context, Strided<const double> posteriors,
                          std::span<const double> priors,
                          Strided<double> ratios) {
  CheckProportions(priors, "priors");
  MapRows(context, posteriors, {}, 0, ratios,
          [&](WorkingRow& row) { DivideByPriors(priors, row); });
}

void RatioResiduals(Context& context, Strided<const double> ratios,
                    Strided<double> residuals) {
  MapRows(context, ratios, {}, 0, residuals, [](WorkingRow& row) {
    RequireRatios(row);
    for (double& value : row.values) value -= 1;
  });
}

void ApplyTransform(Context& context, const Transform& transform,
                    Strided<const double> inputs, Strided<double> scores,
                    int64_t first_row) {
  MapRows(context, inputs, transform.input_names, first_row, scores,
          [&](WorkingRow& row) { ToScores(transform, row); });
}

}  // namespace scorequant
