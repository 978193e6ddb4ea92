#include "io/table_writer.h"

#include <array>
#include <bit>
#include <iomanip>
#include <sstream>

#include "io/error.h"
#include "io/npy.h"
#include "io/number.h"

namespace scorequant::cli {
namespace {

// Fixed, so that the number of rows can be filled in at the end.
constexpr size_t kNpyHeaderBytes = 128;

// NumPy and its imitators end the dictionary with "), }".
constexpr std::string_view kOwnTableEnd = ") }";

}  // namespace

bool IsNpyPath(std::string_view path) {
  return Lowered(path).ends_with(".npy");
}

bool IsOwnNpyTable(std::string_view start) {
  return start.starts_with(kNpyMagic) &&
         start.substr(0, kNpyHeaderBytes).find(kOwnTableEnd) != start.npos;
}

std::string CsvField(std::string_view text) {
  const std::string_view bare = Trimmed(text);
  const bool formula =
      (text.find_first_of("\t\r") == 0 || bare.find_first_of("=+-@") == 0) &&
      !ParseNumber(bare);
  std::string field = Text(formula ? "'" : "", text);
  // Semicolons and tabs separate fields for some spreadsheets.
  if (field.find_first_of(",;\t\"\r\n#") == field.npos &&
      bare.size() == text.size())
    return field;
  std::ostringstream quoted;
  quoted << std::quoted(field, '"', '"');
  return quoted.str();
}

TableWriter::TableWriter(const std::string& path, const Names& names,
                         Content content)
    : output_(path),
      npy_(IsNpyPath(path)),
      content_(content),
      width_(std::ssize(names)) {
  if (npy_) {
    if (output_.direct()) {
      Fail("cannot write ", path, ": .npy needs a regular file, so use CSV");
    }
    pending_ = NpyHeader();
  } else {
    for (const std::string& name : names) AddText(name);
  }
}

void TableWriter::AddNumber(double value) {
  const auto add = [&](auto cell) {
    if (!npy_) return Append(pending_, cell);
    pending_.append(reinterpret_cast<const char*>(&cell), sizeof cell);
  };
  content_ == Content::kLabels ? add(static_cast<int32_t>(value)) : add(value);
  EndCell();
}

void TableWriter::AddText(std::string_view text) {
  pending_ += CsvField(text);
  EndCell();
}

void TableWriter::EndCell() {
  ++cells_;
  if (!npy_) pending_ += cells_ % width_ == 0 ? '\n' : ',';
  if (pending_.size() >= 1 << 16 && cells_ % width_ == 0) {
    output_.Write(pending_);
    pending_.clear();
  }
}

void TableWriter::Commit() {
  output_.Write(pending_);
  if (npy_) output_.RewriteStart(NpyHeader());
  output_.Commit();
}

std::string TableWriter::NpyHeader() const {
  constexpr size_t kDictionaryBytes = kNpyHeaderBytes - 10;
  const bool labels = content_ == Content::kLabels;
  std::string dictionary = Text(
      "{'descr': '", std::endian::native == std::endian::little ? "<" : ">",
      labels ? "i4" : "f8", "', 'fortran_order': False, 'shape': (",
      cells_ / width_, ",", labels ? "), }" : Text(" ", width_, kOwnTableEnd));
  dictionary.resize(kDictionaryBytes - 1, ' ');
  return Text(kNpyMagic, std::string{1, 0, kDictionaryBytes, 0}, dictionary,
              "\n");
}

}  // namespace scorequant::cli
