#include "io/table_reader.h"

#include <utility>

#include "io/error.h"
#include "io/npy_table.h"
#include "io/text_table.h"

namespace scorequant::cli {

void TableReader::FailAt(int column, std::string_view cause) const {
  const bool named = !names_.empty() && !names_[column].empty();
  Fail(Place(), ", column ",
       named ? Quoted(names_[column]) : Text(column, " (from 0)"), ": ", cause);
}

std::unique_ptr<TableReader> OpenTable(Input input, const TextHints& hints) {
  std::string start(kNpyMagic.size(), '\0');
  input.Read(0, start.data(), start.size());
  if (start == kNpyMagic) return OpenNpyTable(std::move(input));
  return OpenTextTable(input, hints);
}

}  // namespace scorequant::cli
