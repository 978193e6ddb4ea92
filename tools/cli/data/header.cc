#include "data/header.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "data/names.h"
#include "io/error.h"
#include "io/number.h"

namespace scorequant::cli {
namespace {

// Enough rows that scores do not count up through them by chance.
constexpr size_t kIndexRows = 10;

std::optional<int> MatchColumn(const std::string& wanted, const Names& names,
                               const std::string& file) {
  if (std::ranges::count(names, wanted) > 1) {
    Fail(file, " has several columns named ", Quoted(wanted));
  }
  return MatchName(wanted, names);
}

}  // namespace

Header::Header(const Input& input, const TextHints& hints) : hints_(hints) {
  const auto reader = OpenTable(input, hints);
  file_ = reader->file();
  width_ = reader->width();
  names_ = reader->names();
  while (first_rows_.size() < kIndexRows && reader->Next()) {
    Names& row = first_rows_.emplace_back();
    for (int j = 0; j < width_; ++j) row.push_back(reader->Cell(j));
  }
}

std::string Header::Label(int column) const {
  return named() && !names_[column].empty() ? names_[column] : Text(column);
}

Names Header::Labels(const Columns& columns) const {
  Names labels;
  for (const int column : columns) labels.push_back(Label(column));
  return labels;
}

bool Header::HasAll(const Names& wanted) const {
  return !wanted.empty() && std::ranges::all_of(wanted, [&](const auto& name) {
    return MatchName(name, names_).has_value();
  });
}

int Header::Find(const std::string& wanted, std::string_view purpose) const {
  if (const auto column = MatchColumn(wanted, names_, file_)) return *column;
  const int number = ParsePlain<int>(wanted).value_or(-1);
  if (number >= 0 && number < width_) return number;
  Fail(file_, " has no column ", Quoted(wanted), " ", purpose, "; ",
       named() ? "it has " + Listed(names_, 30)
               : Text("it has no header, so choose from 0 to ", width_ - 1));
}

Columns Header::FindAll(const Names& wanted, std::string_view purpose) const {
  Columns columns;
  for (const std::string& name : wanted) {
    columns.push_back(Find(name, purpose));
    if (std::ranges::count(columns, columns.back()) > 1) {
      Fail("column ", Quoted(name), " is named twice ", purpose);
    }
  }
  return columns;
}

Columns Header::Unclaimed(const Columns& claimed) const {
  Columns free;
  Columns marked;
  for (int j = 0; j < width_; ++j) {
    if (std::ranges::count(claimed, j) > 0 || (named() && names_[j].empty())) {
      continue;
    }
    free.push_back(j);
    if (Lowered(Label(j)).starts_with("score_")) marked.push_back(j);
  }
  if (free.empty()) Fail(file_, " has no column left for the scores");
  for (const int column : marked.empty() ? free : marked) {
    if (named()) MatchColumn(names_[column], names_, file_);
    if (marked.empty()) RefuseUnlikelyScore(column, free.size() == 1);
  }
  return marked.empty() ? free : marked;
}

void Header::RefuseUnlikelyScore(int column, bool alone) const {
  const std::string name = Lowered(Label(column));
  const auto refuse = [&](std::string_view looks, std::string_view other_fix) {
    Fail(file_, ": column ", Quoted(Label(column)), " looks like ", looks,
         ", not a score; ", other_fix, "name the scores with --columns");
  };
  if (name == "weight" || name == "weights")
    refuse("weights", Text("give --weight ", Label(column), ", or "));
  if (name == "label")
    refuse("classes or bins", "claim it with --class or --label, or ");
  if (name == "bin") refuse("bins", "claim it with --label, or ");
  if (name == "fold") refuse("a fold number", "");
  if (alone || first_rows_.empty()) return;
  if (std::ranges::none_of(first_rows_,
                           [&](const Names& row) {
                             return row[column].find_first_of("0123456789") < 3;
                           }) &&
      first_rows_.size() > 1) {
    refuse("text", "");
  }

  const auto value = [&](size_t row) {
    return ParseNumber(first_rows_[row][column]).value_or(-1);
  };
  bool whole = true;
  bool counts = first_rows_.size() == kIndexRows && value(0) >= 0;
  std::set<double> distinct;
  for (size_t row = 0; row < first_rows_.size(); ++row) {
    distinct.insert(value(row));
    whole = whole && value(row) >= 0 && value(row) == std::floor(value(row));
    counts = counts && value(row) == value(0) + static_cast<double>(row);
  }
  // An index comes first, and stays distinct when rows are picked or shuffled.
  const bool picked = column <= (named() && names_[0].empty() ? 1 : 0) &&
                      distinct.size() == kIndexRows;
  const Names index_names = {"index", "id", "row", "entry", "event", "...1"};
  if (whole &&
      (counts || picked || std::ranges::count(index_names, name) > 0)) {
    refuse("an index of the rows", "");
  }
}

Columns Header::In(const TableReader& other, const Columns& columns) const {
  if (other.names() == names_ && other.width() == width_) return columns;
  if (!named() || other.names().empty()) {
    if (other.width() == width_) return columns;
    Fail(other.file(), " has ", Counted(other.width(), "column"), " but ",
         file_, " has ", width_, ", and there are no names to match them by");
  }
  Columns found;
  for (const int column : columns) {
    const auto match = MatchColumn(names_[column], other.names(), other.file());
    if (!match) {
      Fail(other.file(), " has no column ", Quoted(names_[column]), ", which ",
           file_, " has");
    }
    found.push_back(*match);
  }
  return found;
}

}  // namespace scorequant::cli
