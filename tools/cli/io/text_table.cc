#include "io/text_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/error.h"
#include "io/number.h"
#include "io/records.h"
#include "io/text_layout.h"

namespace scorequant::cli {
namespace {

class TextTable final : public TableReader {
 public:
  TextTable(const Input& input, const TextHints& hints)
      : layout_(FindTextLayout(input, hints)),
        records_(input),
        splitter_(layout_.dialect.separator) {
    file_ = input.name();
    width_ = layout_.width;
    names_ = layout_.names;
    for (std::string& name : names_) {
      // What pandas calls an index that it has read back as a column.
      if (name.starts_with("Unnamed: ")) name.clear();
    }
  }

  bool Next() override {
    while (records_.Next()) {
      if (records_.line() < layout_.first_line) continue;
      const std::string_view text = records_.text();
      const bool well_quoted = splitter_.Split(text, fields_);
      if (IsComment(text)) {
        RefuseRowLikeComment(Trimmed(text));
      } else if (!well_quoted) {
        Fail(Place(),
             ": a quote is out of place; a field with quotes in it "
             "must itself be quoted, and those inside doubled");
      } else if (IsEmpty(text)) {
        // Blank lines at the end are no rows, but a line of separators is one.
        ++(Trimmed(text).empty() ? blank_since_row_ : empty_rows_);
      } else {
        CheckWidth();
        ++rows_;
        empty_rows_ += std::exchange(blank_since_row_, 0);
        return true;
      }
    }
    return false;
  }

  double Number(int column) const override {
    const auto value = ParseNumber(fields_[column], decimal_comma());
    if (!value || !std::isfinite(*value))
      FailAt(column, Cause(fields_[column]));
    return *value;
  }

  std::string Cell(int column) const override {
    const std::string_view field = fields_[column];
    if (ParsePlain<double>(field)) return std::string(field);
    const auto value = ParseNumber(field, decimal_comma());
    return value && field.find_first_of(".,") != field.npos
               ? Shortest(*value)
               : std::string(field);
  }

  std::string Place() const override {
    return Text(file_, ", line ", records_.line());
  }

  int64_t bytes_read() const override { return records_.bytes_read(); }

  Names Notes() const override {
    Names notes;
    if (layout_.title_lines > 0) {
      notes.push_back(Text(file_, ": took ",
                           Counted(layout_.title_lines, "line"),
                           " above the table for a title"));
    }
    if (empty_rows_ > 0) {
      notes.push_back(Text(file_, ": passed over ",
                           Counted(empty_rows_, "empty line"),
                           " among the rows"));
    }
    return notes;
  }

 private:
  bool decimal_comma() const { return layout_.dialect.decimal_comma; }

  // In a single column, "" is how pandas writes a missing value.
  bool IsEmpty(std::string_view text) const {
    return std::ranges::all_of(fields_, &std::string_view::empty) &&
           (width_ > 1 || text.find('"') == text.npos);
  }

  // Such as "#7,1,2".
  void RefuseRowLikeComment(std::string_view text) const {
    if (text.size() > 1 && text.find_first_of("# \t", 1) != 1 &&
        std::ssize(fields_) == width_ &&
        (std::ranges::any_of(fields_, IsValue) ||
         (width_ == 1 && ParseNumber(text.substr(1))))) {
      Fail(Place(), ": ", Quoted(fields_[0]),
           " may start a row or a comment; quote it, or put a space after #");
    }
  }

  void CheckWidth() {
    while (std::ssize(fields_) > width_ && fields_.back().empty()) {
      fields_.pop_back();
    }
    if (std::ssize(fields_) == width_) return;
    const bool commas =
        layout_.dialect.separator == ',' && std::ssize(fields_) > width_;
    Fail(Place(), " has ", Counted(std::ssize(fields_), "field"), ", but the ",
         names_.empty() ? "first row" : "header", " has ", width_,
         commas ? "; is there a comma inside a number?" : "",
         rows_ == 0 && std::ssize(fields_) == width_ + 1
             ? "; row names need a name in the header too"
             : "",
         rows_ == 0 ? " (see --header-line and --separator)" : "");
  }

  std::string Cause(std::string_view field) const {
    if (field.empty()) return "the value is missing";
    const std::string value = Quoted(field);
    if (ParseNumber(field, decimal_comma())) return value + " is not finite";
    if (ParseNumber(field, !decimal_comma())) {
      return value + (decimal_comma()
                          ? " has a point, but this file has decimal commas; "
                            "write numbers without thousands separators"
                          : " has a comma; remove thousands separators, or "
                            "give --decimal-comma if it is the decimal mark");
    }
    if (std::ranges::count(field, ',') > 0 &&
        field.find_first_of("0123456789") < 2) {
      return value + " is not a number; remove any thousands separators";
    }
    return value + (rows_ == 1 && names_.empty()
                        ? " is not a number; if this line has the column "
                          "names, give --header-line"
                        : " is not a number");
  }

  TextLayout layout_;
  RecordReader records_;
  FieldSplitter splitter_;
  Fields fields_;
  int64_t rows_ = 0;
  int64_t blank_since_row_ = 0;
  int64_t empty_rows_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> OpenTextTable(const Input& input,
                                           const TextHints& hints) {
  return std::make_unique<TextTable>(input, hints);
}

}  // namespace scorequant::cli
