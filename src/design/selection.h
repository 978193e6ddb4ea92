// Which cells a `where` selects. A slip in a list or in a table must not lose
// rows unnoticed.

#ifndef SCOREQUANT_DESIGN_SELECTION_H_
#define SCOREQUANT_DESIGN_SELECTION_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "design/fill.h"

namespace scorequant::design {

inline constexpr int kMissingText = -2;

// The index of each cell among the source's texts, or kAbsent for another
// text, or kMissingText. Blanks around a
// cell and the spelling of a number or a truth value do not matter. Fails on a
// cell that is nearly a listed text. Classes may be numbers from `first`.
std::vector<int> TextCodes(const FitModel& model, int source,
                           std::string_view column, const Names& cells,
                           int first);

// Adds to `seen` the listed values that these rows of a source have.
void NoteListedValues(const FitModel& model, int source, const Batch& batch,
                      RowRange range, std::set<std::string>& seen);

// Fails on a row that no sample takes, though one might if the row did not lack
// a value.
void RefuseUndecidedRows(const FitModel& model, int source, const Batch& batch,
                         RowRange range);

// Fails on a listed value that no row has, which the others would hide.
void RequireListedValues(const Sums& sums);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_SELECTION_H_
