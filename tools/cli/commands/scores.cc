#include <algorithm>

#include "commands/commands.h"
#include "data/names.h"
#include "data/source.h"
#include "io/error.h"
#include "io/table_writer.h"

namespace scorequant::cli {
namespace {

// The columns that go to the output unchanged.
Columns OtherColumns(const Source& source) {
  const Header& header = source.header();
  Columns others;
  for (int j = 0; j < header.width(); ++j) {
    if (std::ranges::count(source.scores().columns, j) > 0) continue;
    if (MatchName(header.Label(j), source.scores().names)) {
      Fail(header.file(), " already has a column ", Quoted(header.Label(j)));
    }
    others.push_back(j);
  }
  return others;
}

}  // namespace

void RunScores(Session& session) {
  const Arguments& given = session.arguments;
  if (given.inputs.empty()) {
    FailUsage("scores needs --posteriors, --ratios, --components or --central");
  }
  const Source source(session);
  const Header& header = source.header();
  const bool npy = IsNpyPath(given.output);
  const Columns others = npy ? source.weight() : OtherColumns(source);
  Names names = source.scores().names;
  for (const int j : others) {
    names.push_back(header.named() ? header.names()[j] : Text("column_", j));
  }
  if (npy) {
    session.console.Note(Text("a .npy file has no names or text, so ",
                              given.output, " holds just ",
                              Listed(names, names.size())));
  }

  TableWriter file(given.output, names);
  RowStream kept(session, header, session.Open(given.tables), others);
  const int count = source.scores().count;
  source.ForEachBatch([&](const Batch& batch) {
    const std::vector<double> scores = source.ScoresOf(batch);
    for (int64_t i = 0; i < batch.rows; ++i) {
      for (int j = 0; j < count; ++j) file.AddNumber(scores[i * count + j]);
      if (others.empty()) continue;
      if (npy) {
        file.AddNumber(batch.weights[i]);
        continue;
      }
      if (!kept.Next()) Fail("the input changed while it was read");
      for (size_t j = 0; j < others.size(); ++j) file.AddText(kept.Cell(j));
    }
  });
  file.Commit();
}

}  // namespace scorequant::cli
