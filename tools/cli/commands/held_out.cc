#include "commands/held_out.h"

namespace scorequant::cli {

Sides SplitTable(const Session& session, const api::Table& table,
                 double fraction) {
  sq_table* training = nullptr;
  sq_table* held_out = nullptr;
  api::Check(sq_table_split, table, fraction, session.Options({}), &training,
             &held_out);
  return {api::Table(training), api::Table(held_out), 1 - fraction, fraction};
}

Sides ChooseSides(const Session& session, const Source& source,
                  const Loaded& loaded, std::optional<double> fraction) {
  if (!session.arguments.validation.empty()) {
    const Loaded validation = source.Load(session.arguments.validation);
    return {loaded.table, validation.table, 1,
            validation.all_weight / loaded.all_weight};
  }
  if (fraction) return SplitTable(session, loaded.table, *fraction);
  return {loaded.table, {}};
}

}  // namespace scorequant::cli
