#include "design/selection.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>

#include "table/names.h"

namespace scorequant::design {
namespace {

std::string NumberAsCell(auto number) {
  std::array<char, 32> digits{};
  return {
      digits.data(),
      std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

bool IsFraction(double number) { return number != std::trunc(number); }

// The same for all the ways in which programs write one value.
std::string PlainCell(std::string_view cell) {
  constexpr std::string_view kBlanks = " \t\r\n";
  cell.remove_prefix(std::min(cell.find_first_not_of(kBlanks), cell.size()));
  cell = cell.substr(0, cell.find_last_not_of(kBlanks) + 1);
  const std::string lowered = InLowerCase(cell);
  if (lowered == "true") return "1";
  if (lowered == "false") return "0";
  double number = 0;
  const char* end = cell.data() + cell.size();
  const auto [stop, problem] = std::from_chars(
      cell.data() + (cell.starts_with('+') ? 1 : 0), end, number);
  // Longer identifiers would be rounded into one another.
  if (stop != end || problem != std::errc() || !(std::abs(number) < 0x1p53)) {
    return std::string(cell);
  }
  return IsFraction(number) ? NumberAsCell(number)
                            : NumberAsCell(static_cast<int64_t>(number));
}

// Texts that agree in this may be a slip, or two things, as b and B are.
std::string LooseCell(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
  std::string loose = InLowerCase(PlainCell(cell));
  for (size_t at = 0; (at = loose.find(kNoBreakSpace, at)) != loose.npos;) {
    loose.erase(at, kNoBreakSpace.size());
  }
  std::erase(loose, ' ');
  return loose;
}

// By column; a cut lists none. A variation need not have every value that its
// sample has.
std::map<int, std::set<double>> ListedValues(const FitModel& model, int source,
                                             bool of_variations) {
  std::map<int, std::set<double>> listed;
  for (const Stream& stream : model.streams) {
    if (stream.source != source || !(stream.nominal || of_variations)) continue;
    for (const Stream::View& view : stream.views) {
      for (const Stream::Filter& filter : view.filters) {
        listed[filter.column].insert(filter.values.begin(),
                                     filter.values.end());
      }
    }
  }
  return listed;
}

// For a message. A fraction reads the same in both precisions.
std::string ListedValue(const Source& source, int column, double value) {
  if (source.is_text[column]) {
    return Text("'", source.texts[static_cast<size_t>(value)], "'");
  }
  return IsFraction(value) ? NumberAsCell(static_cast<float>(value))
                           : PlainCell(NumberAsCell(value));
}

// By names, which are the same in every source.
std::string ListedKey(const Source& source, int column, double value) {
  return Text(source.columns[column], "=", ListedValue(source, column, value));
}

bool IsMissingCell(const Batch& batch, int64_t row, int column) {
  const double code = batch.Code(row, column);
  return std::isnan(code) ||
         (code == kMissingText && batch.source().is_text[column]);
}

// Whether a sample takes the row, or else none could.
bool IsDecided(const FitModel& model, int source, const Batch& batch,
               int64_t row) {
  const auto matches = [&](const Stream::Filter& filter) {
    return filter.Keeps(batch.Code(row, filter.column));
  };
  const auto might_match = [&](const Stream::Filter& filter) {
    return IsMissingCell(batch, row, filter.column) || matches(filter);
  };
  bool decided = true;
  for (const Stream& stream : model.streams) {
    if (stream.source != source || !stream.nominal) continue;
    for (const Stream::View& view : stream.views) {
      if (std::ranges::all_of(view.filters, matches)) return true;
      if (std::ranges::all_of(view.filters, might_match)) decided = false;
    }
  }
  return decided;
}

// Otherwise a part of the signal would count as background.
void RefuseTwinsOfSignals(const FitModel& model) {
  for (const SampleModel& signal : model.samples) {
    if (!signal.signal) continue;
    for (const SampleModel& other : model.samples) {
      if (other.signal || LooseCell(other.name) != LooseCell(signal.name))
        continue;
      Fail(Status::kInvalidData, "the class '", other.name,
           "' differs from the signal '", signal.name,
           "' only in letter case or spaces; correct the rows, or rename it");
    }
  }
}

// For cells that are not the classes' names, but stand for them.
std::vector<int> ClassCodes(const FitModel& model, const Source& source,
                            const Names& cells, int first) {
  std::map<std::string, int> codes;
  for (const std::string& cell : cells) codes[PlainCell(cell)] = kAbsent;
  Names distinct;
  for (const auto& entry : codes) {
    // A missing class is refused later, with its row.
    if (!entry.first.empty()) distinct.push_back(entry.first);
  }
  const Names names = model.SampleNames();
  KnownClasses known;
  known.stated = names;
  const std::vector<int> samples = MatchClasses(distinct, known, first).numbers;
  for (size_t v = 0; v < distinct.size(); ++v) {
    codes[distinct[v]] = FindName(names[samples[v]], source.texts, "class");
  }
  std::vector<int> found;
  found.reserve(cells.size());
  for (const std::string& cell : cells) found.push_back(codes[PlainCell(cell)]);
  return found;
}

}  // namespace

std::vector<int> TextCodes(const FitModel& model, int source,
                           std::string_view column, const Names& cells,
                           int first) {
  const Source& own = model.sources[source];
  const int index =
      FindName(column, own.columns, Text("column of ", own.Quoted(), " named"));
  if (!own.is_text[index]) {
    Fail(Status::kInvalidArgument, "the column '", column, "' of ",
         own.Quoted(), " holds numbers, not text");
  }
  std::map<std::string, int> exact, plain, loose;
  auto listed = ListedValues(model, source, true);
  for (const double value : listed[index]) {
    const auto code = static_cast<int>(value);
    exact.emplace(own.texts[code], code);
    loose.emplace(LooseCell(own.texts[code]), code);
    const auto [entry, added] = plain.emplace(PlainCell(own.texts[code]), code);
    if (!added) entry->second = kAbsent;
  }
  const auto code_in = [](const auto& codes, const std::string& key) {
    const auto found = codes.find(key);
    return found == codes.end() ? kAbsent : found->second;
  };
  if (index == own.class_column) RefuseTwinsOfSignals(model);
  std::vector<int> codes;
  for (const std::string& cell : cells) {
    int& code = codes.emplace_back(code_in(exact, cell));
    if (code == kAbsent) code = code_in(plain, PlainCell(cell));
    if (code != kAbsent) continue;
    if (index == own.class_column) return ClassCodes(model, own, cells, first);
    if (const std::string word = LooseCell(cell);
        word.empty() || word == "na" || word == "nan") {
      code = kMissingText;
    } else if (const int near = code_in(loose, LooseCell(cell));
               near != kAbsent) {
      Fail(Status::kInvalidData, "the column '", column, "' of ", own.Quoted(),
           " has '", Shortened(cell), "', which differs from '",
           Shortened(own.texts[near]),
           "' only in letter case or spaces; list it in 'where' as the rows "
           "have it, or correct the rows");
    }
  }
  return codes;
}

void NoteListedValues(const FitModel& model, int source, const Batch& batch,
                      RowRange range, std::set<std::string>& seen) {
  for (auto& [column, awaited] : ListedValues(model, source, false)) {
    // Equal cells come in runs.
    double last = std::numeric_limits<double>::quiet_NaN();
    for (int64_t row = range.begin; row < range.end && !awaited.empty();
         ++row) {
      const double code = batch.Code(row, column);
      if (code == last || std::isnan(code)) continue;
      last = code;
      if (awaited.erase(code) > 0)
        seen.insert(ListedKey(batch.source(), column, code));
    }
  }
}

void RefuseUndecidedRows(const FitModel& model, int source, const Batch& batch,
                         RowRange range) {
  for (const auto& [column, values] : ListedValues(model, source, false)) {
    for (int64_t row = range.begin; row < range.end; ++row) {
      if (!IsMissingCell(batch, row, column) ||
          IsDecided(model, source, batch, row)) {
        continue;
      }
      Fail(Status::kInvalidData, "row ", Row{row}, " of ",
           batch.source().Quoted(), " has no value in the column '",
           batch.source().columns[column],
           "', by which a 'where' selects; give it one, or leave the row out");
    }
  }
}

void RequireListedValues(const Sums& sums) {
  const FitModel& model = *sums.model();
  std::set<std::string> seen;
  std::set<int> tables;
  for (const StreamSums& own : sums.streams(0)) {
    seen.insert(own.listed.begin(), own.listed.end());
    if (own.histogram.empty()) tables.insert(model.streams[own.stream].source);
  }
  for (const int index : tables) {
    const Source& source = model.sources[index];
    for (const auto& [column, values] : ListedValues(model, index, false)) {
      for (const double value : values) {
        if (seen.contains(ListedKey(source, column, value))) continue;
        Fail(
            Status::kInvalidData, "a 'where' names ",
            Shortened(ListedValue(source, column, value)), ", which no row of ",
            source.Quoted(), " has in the column '", source.columns[column],
            "'; correct it or leave it out. A cut is written as ", kCutExample);
      }
    }
  }
}

}  // namespace scorequant::design
