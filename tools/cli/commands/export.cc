#include "commands/commands.h"
#include "data/labels.h"

namespace scorequant::cli {

void RunExport(Session& session) {
  const api::Rule rule = RuleOf(session, OnlyBinning(session));
  const auto header = api::Make<api::Report>(sq_rule_export, rule,
                                             session.arguments.name.c_str());
  WriteWhole(session.Create(session.arguments.output), header.String("source"));
}

}  // namespace scorequant::cli
