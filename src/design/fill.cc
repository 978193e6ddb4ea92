#include "design/fill.h"

#include <algorithm>
#include <array>

#include <cmath>
#include <utility>

#include "design/row_block.h"
#include "design/selection.h"
#include "numerics/linear_algebra.h"

namespace scorequant::design {
namespace {

// Each chunk fills its own cells, so it must be long to pay for merging them.
constexpr int64_t kLeastChunkRows = 1 << 18;
constexpr int64_t kMostChunks = 17;

void CheckClasses(const Batch& batch, RowRange range) {
  const Source& source = batch.source();
  if (source.class_column == kAbsent) return;
  for (int64_t row = range.begin; row < range.end; ++row) {
    const double code = batch.Code(row, source.class_column);
    if (code < 0 || code >= static_cast<double>(source.texts.size()) ||
        code != std::trunc(code)) {
      Fail(Status::kInvalidData, "row ", Row{row}, " of ", source.Quoted(),
           " has a class that is not among the class_names");
    }
  }
}

// A row in two channels would count twice in the fit.
void CheckChannelsApart(const FitModel& model, const Stream& stream,
                        RowRange range, RowBlock& block) {
  std::array<int, kBlockRows> owners{};
  owners.fill(kAbsent);
  for (int c = 0; c < std::ssize(stream.views); ++c) {
    block.Select(stream.views[c], range);
    for (const int64_t row : block.rows()) {
      const int other = std::exchange(owners[row - range.begin], c);
      if (other == kAbsent) continue;
      Fail(Status::kInvalidData, "row ", Row{row}, " of ",
           model.sources[stream.source].Quoted(), " is in both ",
           model.channels[other].Label(), " and ", model.channels[c].Label(),
           ", so the fit would count it twice; make their 'where' exclusive");
    }
  }
}

// Calls visit(block, stream, part) for each block and part until it is false.
bool ForEachBlock(const Sums& sums, const Batch& batch, RowRange range,
                  Monitor& monitor, std::vector<StreamSums>& parts,
                  const auto& visit) {
  const FitModel& model = *sums.model();
  RowBlock block(batch, monitor);
  for (int64_t begin = range.begin; begin < range.end; begin += kBlockRows) {
    if (begin % kChunkRows < kBlockRows) monitor.Poll();
    const RowRange rows{begin, std::min(begin + kBlockRows, range.end)};
    for (StreamSums& part : parts) {
      const Stream& stream = model.streams[part.stream];
      if (part.layer == 0 && model.channels.size() > 1) {
        CheckChannelsApart(model, stream, rows, block);
      }
      block.Select(stream.views[sums.layers()[part.layer].channel], rows);
      if (!visit(block, stream, part)) return false;
    }
  }
  return true;
}

void FillChunk(const Sums& sums, const Batch& batch, RowRange range,
               Monitor& monitor, std::vector<StreamSums>& parts) {
  CheckClasses(batch, range);
  const FitModel& model = *sums.model();
  const int source = model.streams[parts.front().stream].source;
  RefuseUndecidedRows(model, source, batch, range);
  NoteListedValues(model, source, batch, range, parts.front().listed);
  const bool added = ForEachBlock(
      sums, batch, range, monitor, parts,
      [&](RowBlock& block, const Stream& stream, StreamSums& part) {
        return block.AddTo(stream, sums.layers()[part.layer], part);
      });
  // A bad weight shows in the sums, so good rows are read only once.
  if (added && std::ranges::all_of(parts, [](const StreamSums& part) {
        return AllFinite(part.tally.sums());
      })) {
    return;
  }
  ForEachBlock(sums, batch, range, monitor, parts,
               [](RowBlock& block, const Stream& stream, StreamSums&) {
                 block.Check(stream);
                 return true;
               });
  Fail(Status::kInvalidData, "the weights of ", batch.source().Quoted(),
       " are so large that their sums overflow");
}

}  // namespace

Batch::Batch(const Source& source, const Strided<const double>& rows,
             const Names& columns, int index_base)
    : source_(source), rows_(rows) {
  const std::string what = Text("column of ", source.Quoted(), " named");
  for (size_t c = 0; c < source.columns.size(); ++c) {
    const std::string& name = source.columns[c];
    offsets_.push_back(FindName(name, columns, what) * rows.column_stride);
    bases_.push_back(source.is_text[c] ? index_base : 0);
    if (std::ranges::count(columns, name) > 1) {
      Fail(Status::kInvalidArgument, "two columns of ", source.Quoted(),
           " are named '", name, "'");
    }
  }
}

void Fill(Context& context, const Sums& sums, const Batch& batch,
          std::vector<StreamSums>& parts) {
  const int64_t chunk_rows =
      std::max(kLeastChunkRows, ChunkCount(batch.rows(), kMostChunks));
  const int64_t chunks = ChunkCount(batch.rows(), chunk_rows);
  const auto fill = [&](int64_t chunk, std::vector<StreamSums>& into) {
    const int64_t begin = chunk * chunk_rows;
    FillChunk(sums, batch, {begin, std::min(begin + chunk_rows, batch.rows())},
              context.monitor(), into);
  };
  fill(0, parts);
  if (chunks <= 1) return;

  // The others start on the first chunk's grid, whatever the thread count.
  std::vector<StreamSums> empty;
  empty.reserve(parts.size());
  for (const StreamSums& part : parts) {
    empty.push_back(part.EmptyCopy());
  }
  for (int64_t first = 1; first < chunks; first += context.threads()) {
    context.monitor().Progress("fill", static_cast<double>(first) / chunks);
    std::vector<std::vector<StreamSums>> filled(
        std::min<int64_t>(context.threads(), chunks - first), empty);
    context.ForEach(std::ssize(filled), [&](int64_t task, int /*worker*/) {
      for (size_t p = 0; p < parts.size(); ++p) {
        filled[task][p].tally.Reserve(parts[p].tally.size() + kBlockRows);
      }
      fill(first + task, filled[task]);
    });
    for (std::vector<StreamSums>& chunk : filled) {
      for (size_t p = 0; p < parts.size(); ++p) {
        parts[p].Add(chunk[p], parts[p].PrepareToAdd(chunk[p]));
      }
    }
  }
}

}  // namespace scorequant::design
