#include "data/weight_column.h"

#include <algorithm>

#include "io/error.h"
#include "io/number.h"

namespace scorequant::cli {
namespace {

// Its name must be the very same: a file may have both w and W.
Columns RememberedWeights(const Arguments& given, const Header& header,
                          const api::Report& about_rule) {
  const std::string name = about_rule.String("weight_column");
  if (name.empty()) return {};
  if (header.named()) {
    if (std::ranges::count(header.names(), name) == 0) return {};
    return {header.Find(name, "for the rule's weights")};
  }
  // Without names, the remembered position counts only if the file has just the
  // rule's inputs and the weights.
  const int64_t inputs = about_rule.Int(
      about_rule.Has("transform") ? "transform.n_inputs" : "n_columns");
  const int column = ParsePlain<int>(name).value_or(-1);
  const bool plain = given.columns.empty() && given.inputs.empty() &&
                     header.width() == inputs + 1;
  return plain && column >= 0 && column <= inputs ? Columns{column} : Columns{};
}

// `doubtful` is for a rule that does not say whether it had weights.
bool LooksLikeWeights(const std::string& name, bool doubtful) {
  const std::string lowered = Lowered(name);
  return lowered == "weight" || lowered == "weights" ||
         (doubtful && (lowered == "w" || lowered == "wgt" ||
                       lowered.find("weight") != lowered.npos));
}

}  // namespace

Columns ChooseWeights(const Session& session, const Header& header,
                      const api::Report& about_rule) {
  const Arguments& given = session.arguments;
  if (!given.weight.empty()) return {header.Find(given.weight, "for --weight")};
  if (!given.weighs || given.unweighted || !about_rule) return {};
  return RememberedWeights(given, header, about_rule);
}

void RefuseUnusedWeights(const Session& session, const Header& header,
                         const api::Report& about_rule, const Columns& used) {
  if (!session.arguments.weighs || session.arguments.unweighted) return;
  const bool doubtful = about_rule && !about_rule.Has("had_weights");
  for (int j = 0; j < std::ssize(header.names()); ++j) {
    if (std::ranges::count(used, j) == 0 &&
        LooksLikeWeights(header.names()[j], doubtful)) {
      Fail(header.file(), ": column ", Quoted(header.names()[j]),
           " looks like weights; give --weight ", Printable(header.names()[j]),
           ", or --unweighted if each row counts once");
    }
  }
}

}  // namespace scorequant::cli
