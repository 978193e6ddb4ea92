#include "table/table.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/error.h"
#include "numerics/dimension.h"
#include "numerics/linear_algebra.h"
#include "table/passes_simd.h"

namespace scorequant {
namespace {

void CheckWeight(int64_t row, double weight, WeightKind kind) {
  if (!std::isfinite(weight)) {
    Fail(Status::kInvalidData, "row ", Row{row}, ": the weight is not finite (",
         std::isnan(weight) ? "missing or NaN" : "infinite", ")");
  }
  if (weight < 0 && kind != WeightKind::kSigned) {
    Fail(Status::kInvalidData, "row ", Row{row}, ": the weight ", weight,
         " is negative; if that is meant, set weight_kind to signed");
  }
  if (kind == WeightKind::kFrequency && weight != std::floor(weight)) {
    Fail(Status::kInvalidData, "row ", Row{row}, ": the weight ", weight,
         " is not a whole number, as weight_kind frequency requires");
  }
}

// Checks a chunk and counts it. `largest` has the largest magnitude in each
// column of the weighted rows, and then that of the weights.
RowCounts SurveyChunk(const Table& table, RowRange range,
                      std::span<double> largest) {
  const Description& description = table.description();
  const bool counts = description.weight_kind == WeightKind::kFrequency;
  const ChunkRows rows = ChunkRows::Of(table, range);
  const bool finite = FindLargest(rows, largest.data());
  Buffer<uint64_t> hashes(range.size());
  HashRows(rows, hashes.data());
  double largest_weight = 0;
  RowCounts row_counts{.rows = range.size()};
  if (table.weights_omitted()) row_counts.rows_without_weights = range.size();
  for (int64_t i = range.begin; i < range.end; ++i) {
    const double weight = rows.weights.raw[i * rows.weights.stride];
    uint64_t hash = hashes[i - range.begin];
    if (!finite || counts || !(weight > 0 && weight < kInfinity)) {
      for (int j = 0; !finite && j < table.columns(); ++j) {
        const double score = table.row(i)[j];
        if (!std::isfinite(score)) FailOnScore(i, j, score, description);
      }
      CheckWeight(i, weight, description.weight_kind);
      if (weight == 0) continue;
      row_counts.negative_rows += weight < 0 ? 1 : 0;
      // Independent samples of counts may share rows, so hash the count too.
      if (counts) hash = Hash(hash, HashRow({&weight, 1}));
    }
    largest_weight = std::max(largest_weight, std::abs(weight));
    ++row_counts.weighted_rows;
    row_counts.unit_rows += weight == 1 ? 1 : 0;
    row_counts.fingerprint += hash;
  }
  largest.back() = std::max(largest.back(), largest_weight);
  return row_counts;
}

uint64_t Signature(int columns, const Description& description) {
  std::string text =
      Text(columns, NameOf(description.provenance), NameOf(description.model),
           NameOf(description.weight_kind), description.transform ? "+" : "-");
  for (const std::string& name : description.column_names) text += "\n" + name;
  for (const std::string& name : description.class_names) text += "\t" + name;
  return std::hash<std::string>()(text);
}

}  // namespace

template <typename T>
Rows AllocateRows(int64_t count, int64_t columns, const T* weights) {
  CheckColumnCount(columns);
  if (count > INT64_MAX / (columns * int64_t{sizeof(double)})) {
    Fail(Status::kLimitExceeded, "the size of ", count, " rows of ",
         Counted(columns, "column"), " overflows");
  }
  PrepareBlas();
  Rows rows;
  rows.count = count;
  rows.columns = static_cast<int>(columns);
  rows.scores = Buffer<double>(count * columns);
  rows.weights_omitted = weights == nullptr;
  if (weights != nullptr) {
    rows.weights = Buffer<double>(count);
    std::copy_n(weights, count, rows.weights.data());
  }
  return rows;
}

template <typename T>
Rows CopyRows(Context& context, Strided<const T> scores, const T* weights) {
  Rows rows = AllocateRows(scores.rows, scores.columns, weights);
  context.ForEachChunk(rows.count, [&](RowRange range, int) {
    WithDimension(rows.columns, [&](auto d) {
      double* copy = rows.scores.data() + range.begin * d;
      if (scores.column_stride == 1 && scores.row_stride == d) {
        std::copy_n(&scores(range.begin, 0), range.size() * d, copy);
        return;
      }

      for (int64_t i = range.begin; i < range.end; ++i) {
        for (int j = 0; j < d; ++j) *copy++ = scores(i, j);
      }
    });
  });
  return rows;
}

template Rows AllocateRows(int64_t, int64_t, const double*);
template Rows CopyRows(Context&, Strided<const double>, const double*);
template Rows CopyRows(Context&, Strided<const float>, const float*);

void RowCounts::Add(const RowCounts& other) {
  rows += other.rows;
  weighted_rows += other.weighted_rows;
  negative_rows += other.negative_rows;
  unit_rows += other.unit_rows;
  rows_without_weights += other.rows_without_weights;
  fingerprint += other.fingerprint;
}

Table::Table(Context& context, Rows rows, Description description,
             Extent extent, Portion portion)
    : storage_(std::make_shared<const Rows>(std::move(rows))),
      rows_(storage_->count),
      columns_(storage_->columns),
      scores_(storage_->scores.data()),
      weights_(storage_->weights.empty() ? nullptr : storage_->weights.data()),
      portion_(std::make_shared<const Portion>(std::move(portion))),
      description_(std::move(description)) {
  CheckNames(description_.column_names, columns(), "column_names");
  context.ranks().RequireSame(Signature(columns(), description_),
                              "the table's columns, names or provenance");
  RefuseJointScores(description_);
  Survey(context, extent);
  CountClasses(context);
  if (extent == Extent::kBatch) return;
  if (row_counts_.rows == 0)
    Fail(Status::kInvalidData, "the table has no rows");
  if (row_counts_.weighted_rows == 0) {
    Fail(Status::kInvalidData, "all weights are zero");
  }
}

Table Table::CompletedBy(const Description& known) const {
  Table completed = *this;
  Description& own = completed.description_;
  if (own.model == Model::kUnspecified) own.model = known.model;
  if (own.class_names.empty() && n_classes_ > 0 &&
      n_classes_ <= std::ssize(known.class_names)) {
    own.class_names = known.class_names;
    own.class_order = known.class_order;
    completed.n_classes_ = static_cast<int>(own.class_names.size());
  }
  return completed;
}

void Table::Survey(Context& context, Extent extent) {
  std::vector<RowCounts> counted(context.threads());
  Matrix largest(context.threads(), columns() + 1);
  context.ForEachChunk(rows(), [&](RowRange range, int worker) {
    counted[worker].Add(SurveyChunk(*this, range, largest.row(worker)));
  });
  for (int worker = 1; worker < context.threads(); ++worker) {
    counted[0].Add(counted[worker]);
    for (int j = 0; j <= columns(); ++j) {
      largest(0, j) = std::max(largest(0, j), largest(worker, j));
    }
  }
  for (const RowCounts& part : context.ranks().GatherOne(counted[0])) {
    row_counts_.Add(part);
  }
  context.ranks().Max(largest.row(0));
  // A later batch may fill a column of zeros, but in a whole sample it is
  // final. It then keeps its units, in which outside information is given.
  if (extent == Extent::kWholeSample) {
    std::ranges::replace(largest.row(0), 0.0, 1.0);
  }
  scaling_ = Scaling::FromLargest(largest.row(0).first(columns()),
                                  largest(0, columns()));
}

void Table::CountClasses(Context& context) {
  const int64_t named = std::ssize(description_.class_names);
  if (named > kMaxClasses) {
    Fail(Status::kLimitExceeded, named, " classes are past the limit of ",
         kMaxClasses);
  }
  CheckNames(description_.class_names, named, "class_names");
  const int64_t limit = named > 0 ? named : kMaxClasses;
  double count = std::max<int64_t>(named, storage_->least_classes);
  for (int64_t i = 0; i < storage_->classes.size(); ++i) {
    if (row_class(i) < 0 || row_class(i) >= limit) {
      Fail(Status::kInvalidData, "row ", Row{i}, " has class ",
           Index{row_class(i)}, ", outside ", Index{0}, " to ",
           Index{limit - 1});
    }
    count = std::max(count, row_class(i) + 1.0);
  }
  context.ranks().Max({&count, 1});
  n_classes_ = static_cast<int>(count);
  if (n_classes_ > 0 && storage_->classes.size() != rows()) {
    Fail(Status::kInvalidArgument, "classes has ",
         Counted(storage_->classes.size(), "value"), " for ",
         Counted(rows(), "row"));
  }
}

void FailOnScore(int64_t row, int column, double value,
                 const Description& description) {
  Fail(Status::kInvalidData, "row ", Row{row}, ", ",
       description.ColumnLabel(column), ": the score is not finite (",
       std::isnan(value) ? "missing or NaN" : "infinite", ")");
}

}  // namespace scorequant
