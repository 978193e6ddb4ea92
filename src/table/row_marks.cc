#include "table/row_marks.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "table/passes_simd.h"

namespace scorequant {
namespace {

// Enough to notice when a tenth of some rows are known.
constexpr uint64_t kSampledRows = 256;

struct HashCount {
  uint64_t hash;
  double copies;
};

// The copies of each score that is sampled from a table of `marked_rows`, over
// all ranks.
std::map<uint64_t, double> SampleByHash(Context& context, const Table& table,
                                        Strided<const double> scores,
                                        int64_t marked_rows) {
  const uint64_t threshold =
      UINT64_MAX / std::max<uint64_t>(marked_rows, kSampledRows) * kSampledRows;
  const bool counts = table.description().weight_kind == WeightKind::kFrequency;
  std::vector<std::map<uint64_t, double>> by_worker(context.threads());
  context.ForEachChunk(table.rows(), [&](RowRange range, int worker) {
    Buffer<uint64_t> hashes(range.size());
    HashRows({scores.data, table.columns(), table.weights(), range},
             hashes.data());
    int64_t i = range.begin;
    for (const uint64_t hash : hashes.span()) {
      if (hash <= threshold && table.weight(i) != 0) {
        by_worker[worker][hash] += counts ? table.weight(i) : 1;
      }
      ++i;
    }
  });
  std::vector<HashCount> own;
  for (const auto& part : by_worker) {
    for (const auto& [hash, copies] : part) own.push_back({hash, copies});
  }
  std::map<uint64_t, double> sampled;
  for (const auto& [hash, copies] : context.ranks().Gather<HashCount>(own)) {
    sampled[hash] += copies;
  }
  return sampled;
}

// Counts are capped, so that their sums are exact in any order.
int64_t CappedCopies(double copies) {
  return static_cast<int64_t>(std::min(copies, 0x1p40));
}

}  // namespace

RowMarks MarkRows(Context& context, const Table& table) {
  RowMarks known;
  int64_t rows = 0;
  double pairs = 0;
  for (const auto& [hash, copies] : SampleByHash(
           context, table, table.scores(), table.row_counts().weighted_rows)) {
    rows += CappedCopies(copies);
    pairs += copies == 2 ? 1 : 0;
    if (copies == 1 && known.marks.size() < kMaxRowMarks) {
      known.marks.push_back(static_cast<uint32_t>(hash));
    }
  }
  if (known.marks.empty()) return known;
  std::ranges::sort(known.marks);
  // An upper limit on a Poisson mean, of about three standard deviations.
  const double most_pairs = pairs + 3 * std::sqrt(pairs) + 3;
  known.chance = std::min(2 * most_pairs / static_cast<double>(rows), 1.0);
  return known;
}

void Sighting::Merge(const Sighting& other) {
  sampled_rows += other.sampled_rows;
  seen.resize(std::max(seen.size(), other.seen.size()));
  for (size_t m = 0; m < other.seen.size(); ++m)
    seen[m] = seen[m] || other.seen[m];
}

bool Sighting::Recognises(const RowMarks& known) const {
  const double expected = known.chance * static_cast<double>(sampled_rows);
  return static_cast<double>(std::count(seen.begin(), seen.end(), true)) >
         expected + 4 * std::sqrt(expected) + 2;
}

Sighting LookForMarks(Context& context, const Table& table,
                      Strided<const double> scores, const RowMarks& known,
                      int64_t marked_rows) {
  Sighting sighting{0, std::vector<bool>(known.marks.size())};
  if (known.marks.empty()) return sighting;
  for (const auto& [hash, copies] :
       SampleByHash(context, table, scores, marked_rows)) {
    sighting.sampled_rows += CappedCopies(copies);
    const auto low = static_cast<uint32_t>(hash);
    const auto found = std::ranges::lower_bound(known.marks, low);
    if (found != known.marks.end() && *found == low)
      sighting.seen[found - known.marks.begin()] = true;
  }
  return sighting;
}

}  // namespace scorequant
