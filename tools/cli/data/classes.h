// From the cells of a class column to class numbers.

#ifndef SCOREQUANT_TOOLS_CLI_DATA_CLASSES_H_
#define SCOREQUANT_TOOLS_CLI_DATA_CLASSES_H_

#include <map>
#include <optional>
#include <string>

#include "data/row_stream.h"

namespace scorequant::cli {

class Classes {
 public:
  Classes() = default;

  // Reads the one column of `rows` to its end, on every rank. `model` has the
  // names of the model's classes in order, where they are known.
  Classes(Session& session, RowStream rows, const Names& model);

  const Names& names() const { return names_; }

  // Whether the order is the model's, rather than that of the alphabet.
  bool ordered() const { return ordered_; }

  // The class in a column of the current row.
  int Of(const RowStream& rows, size_t chosen) const;

 private:
  // By name, or else by number. Returns a cell that is neither, if any.
  std::optional<std::string> Assign(const Names& names);
  void Sort();

  std::map<std::string, int> numbers_;  // By cell.
  Names names_;
  bool ordered_ = true;
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_DATA_CLASSES_H_
