// Passes of an accumulator over the files.

#ifndef SCOREQUANT_TOOLS_CLI_COMMANDS_STREAM_H_
#define SCOREQUANT_TOOLS_CLI_COMMANDS_STREAM_H_

#include <cstdint>
#include <functional>

#include "data/labels.h"

namespace scorequant::cli {

// The rows of the tables, in the bins of --rule, --label or --labels.
class BinnedStream {
 public:
  explicit BinnedStream(Session& session);

  const Source& source() const { return source_; }
  const api::Rule& rule() const { return rule_; }

  api::Accumulator NewAccumulator(const api::Options& options) const;

  // `see` gets each batch, with its labels unless there is a rule.
  using Viewer = std::function<void(const Batch&, const Labels&)>;
  void AddAll(const api::Accumulator& accumulator,
              const Viewer& see = {}) const;

 private:
  Session& session_;
  const Binning& binning_;
  api::Rule rule_;
  Source source_;
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_COMMANDS_STREAM_H_
