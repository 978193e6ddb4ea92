// The columns of the first file, by which those of all files are chosen.

#ifndef SCOREQUANT_TOOLS_CLI_DATA_HEADER_H_
#define SCOREQUANT_TOOLS_CLI_DATA_HEADER_H_

#include <string>
#include <string_view>
#include <vector>

#include "io/table_reader.h"

namespace scorequant::cli {

using Columns = std::vector<int>;

class Header {
 public:
  Header() = default;
  Header(const Input& input, const TextHints& hints);

  const std::string& file() const { return file_; }
  const TextHints& hints() const { return hints_; }
  int width() const { return width_; }
  bool named() const { return !names_.empty(); }
  const Names& names() const { return names_; }

  // Its name, or else its number.
  std::string Label(int column) const;
  Names Labels(const Columns& columns) const;

  // False for no names.
  bool HasAll(const Names& wanted) const;

  // By name, in any letter case, or else by number from 0. `purpose` completes
  // "no column 'x' ...".
  int Find(const std::string& wanted, std::string_view purpose) const;
  Columns FindAll(const Names& wanted, std::string_view purpose) const;

  // The scores, where the user names none. Refuses what is unlikely to be one.
  Columns Unclaimed(const Columns& claimed) const;

  // Where `columns` are in another file.
  Columns In(const TableReader& other, const Columns& columns) const;

 private:
  void RefuseUnlikelyScore(int column, bool alone) const;

  std::string file_;
  TextHints hints_;
  int width_ = 0;
  Names names_;
  std::vector<Names> first_rows_;
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_DATA_HEADER_H_
