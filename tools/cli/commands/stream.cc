#include "commands/stream.h"

#include <optional>

namespace scorequant::cli {

BinnedStream::BinnedStream(Session& session)
    : session_(session),
      binning_(OnlyBinning(session)),
      rule_(RuleOf(session, binning_)),
      source_(session, rule_) {}

api::Accumulator BinnedStream::NewAccumulator(
    const api::Options& options) const {
  return api::Make<api::Accumulator>(
      sq_accumulator_create, BinCountOf(session_, source_, binning_, rule_),
      rule_, options);
}

void BinnedStream::AddAll(const api::Accumulator& accumulator,
                          const Viewer& see) const {
  std::optional<LabelReader> reader;
  if (!rule_) reader.emplace(session_, source_.header(), binning_);
  source_.ForEachBatch([&](const Batch& batch) {
    const Labels labels = reader ? reader->Read(batch.rows) : Labels();
    api::Check(sq_accumulator_add, accumulator, source_.TableOf(batch),
               labels.data(), std::ssize(labels), source_.TruthOf(batch));
    if (see) see(batch, labels);
  });
  if (reader) reader->Finish();
}

}  // namespace scorequant::cli
