#include "design/row_block.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "numerics/random.h"

namespace scorequant::design {

void RowBlock::Select(const Stream::View& view, RowRange range) {
  const bool same = view_ != nullptr && begin_ == range.begin &&
                    view_->filters == view.filters;
  view_ = &view;
  if (same) return;
  begin_ = range.begin;
  size_ = 0;
  for (int64_t row = range.begin; row < range.end; ++row) rows_[size_++] = row;
  for (const Stream::Filter& filter : view.filters) {
    int kept = 0;
    for (int i = 0; i < size_; ++i) {
      const double code = batch_.Code(rows_[i], filter.column);
      rows_[kept] = rows_[i];
      kept += filter.Keeps(code) ? 1 : 0;
    }
    size_ = kept;
  }
}

bool RowBlock::AddTo(const Stream& stream, const Layer& layer,
                     StreamSums& part) {
  if (size_ == 0) return true;
  if (!ReadFeatures()) return false;
  HashEvents(stream, part);
  if (layer.rule) {
    ReplaceByBins(*layer.rule);
  } else if (stream.nominal) {
    MarkFeatures(part.hashes);
  }
  if (layer.rule || view_->features.size() == 1) {
    Accumulate(stream, part.tally);
  } else {
    Check(stream);
    Keep(stream, part.kept);
  }
  return true;
}

void RowBlock::Check(const Stream& stream) const {
  for (const int64_t row : rows()) {
    const auto require = [&](int column, bool finite) {
      const double value = batch_(row, column);
      if (std::isnan(value) || (finite && std::isinf(value))) {
        Fail(Status::kInvalidData, "row ", Row{row}, " of ",
             batch_.source().Quoted(), " has ", value, " in the column '",
             batch_.source().columns[column],
             "'; correct the row or leave it out");
      }
    };
    for (const int feature : view_->features) require(feature, false);
    if (stream.weight != kAbsent) require(stream.weight, true);
    for (const Stream::Extra& extra : stream.extras)
      require(extra.column, true);
  }
}

bool RowBlock::ReadFeatures() {
  features_.resize(view_->features.size() * kBlockRows);
  bool numbers = true;
  double* values = features_.data();
  for (const int column : view_->features) {
    for (int i = 0; i < size_; ++i) {
      values[i] = batch_(rows_[i], column);
      numbers &= !std::isnan(values[i]);
    }
    values += kBlockRows;
  }
  return numbers;
}

void RowBlock::HashEvents(const Stream& stream, StreamSums& part) {
  std::fill_n(events_.begin(), size_, 0);
  for (const int column : stream.event_columns) {
    for (int i = 0; i < size_; ++i) {
      // There is one zero, and one NaN, which another channel's feature may be.
      const double value = batch_(rows_[i], column) + 0.0;
      events_[i] = Hash(events_[i],
                        std::isnan(value) ? 1 : std::bit_cast<uint64_t>(value));
    }
  }
  for (int i = 0; i < size_; ++i) part.fingerprint += events_[i];
  part.rows += size_;
}

void RowBlock::MarkFeatures(LeastHashes& hashes) const {
  for (int i = 0; i < size_; ++i) {
    uint64_t sum = 0;
    for (size_t at = i; at < features_.size(); at += kBlockRows) {
      sum += LeastHashes::Term(features_[at]);
    }
    hashes.Add(LeastHashes::FromTerms(sum));
  }
}

void RowBlock::ReplaceByBins(const RuleKind& rule) {
  const auto predict = [&](int first, int count) {
    PredictBins(
        serial_, rule,
        {&features_[first], count, std::ssize(view_->features), 1, kBlockRows},
        &cells_[first]);
  };
  try {
    predict(0, size_);
  } catch (const Error&) {
    // Its message counts the rows of the block.
    for (int i = 0; i < size_; ++i) {
      try {
        predict(i, 1);
      } catch (const Error& refusal) {
        if (refusal.status() != Status::kInvalidData) throw;
        const std::string_view text = refusal.what();
        Fail(Status::kInvalidData, "row ", Row{rows_[i]}, " of ",
             batch_.source().Quoted(), " has no bin",
             text.substr(std::min(text.find(':'), text.size())));
      }
    }
    throw;
  }
  std::copy_n(cells_.begin(), size_, features_.begin());
}

void RowBlock::Keep(const Stream& stream, KeptRows& kept) const {
  std::vector<double> values(kept.values());
  for (int i = 0; i < size_; ++i) {
    const double key = KeptRows::KeyOf(events_[i]);
    if (key >= kept.limit()) continue;
    auto next = values.begin();
    for (size_t at = i; at < features_.size(); at += kBlockRows) {
      *next++ = features_[at];
    }
    const double w =
        stream.weight == kAbsent ? 1 : batch_(rows_[i], stream.weight);
    *next++ = w;
    for (const auto [column, times_weight] : stream.extras) {
      *next++ = batch_(rows_[i], column) * (times_weight ? w : 1);
    }
    kept.Add(key, 1, values);
  }
}

// Waiting for memory is most of the cost, so the next block's values and the
// coming rows' cells are asked for early.
void RowBlock::Accumulate(const Stream& stream, Tally& tally) {
  constexpr int kCellsAhead = 12;
  const int slots = stream.slots();
  tally.Locate(std::span(features_).first(size_), cells_);
  for (int i = 0; i < size_; ++i) {
    sums_[i] = &tally.sums(cells_[i])[events_[i] % kFolds * slots];
  }
  const int feature = view_->features.front();
  const int last_slot = slots - 1;
  const int64_t last_row = batch_.rows() - 1;
  for (int i = 0; i < size_; ++i) {
    const double* const coming = sums_[std::min(i + kCellsAhead, size_ - 1)];
    __builtin_prefetch(coming);
    __builtin_prefetch(coming + last_slot / 2);
    __builtin_prefetch(coming + last_slot);
    const int64_t row = rows_[i];
    const int64_t later = std::min(row + kBlockRows, last_row);
    const auto read = [&](int column) {
      __builtin_prefetch(&batch_(later, column), 0, 2);
      return batch_(row, column);
    };
    __builtin_prefetch(&batch_(later, feature), 0, 2);
    const double w = stream.weight == kAbsent ? 1 : read(stream.weight);
    double* sums = sums_[i];
    sums[kRowsSlot] += w != 0 ? 1 : 0;
    sums[kWeightSlot] += w;
    sums[kSquaresSlot] += w * w;
    sums += kFirstExtraSlot;
    for (const auto [column, times_weight] : stream.extras) {
      const double value = read(column);
      *sums++ += times_weight ? value * w : value;
    }
  }
}

}  // namespace scorequant::design
