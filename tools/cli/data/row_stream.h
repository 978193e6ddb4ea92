// Chosen columns of several files, one row after another.

#ifndef SCOREQUANT_TOOLS_CLI_DATA_ROW_STREAM_H_
#define SCOREQUANT_TOOLS_CLI_DATA_ROW_STREAM_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "data/header.h"
#include "session.h"

namespace scorequant::cli {

class RowStream {
 public:
  RowStream(Session& session, Header header, std::vector<Input> files,
            Columns columns);

  bool Next();

  // `chosen` counts among the chosen columns.
  double Number(size_t chosen) const { return reader_->Number(here_[chosen]); }
  std::string Cell(size_t chosen) const { return reader_->Cell(here_[chosen]); }
  [[noreturn]] void FailAt(size_t chosen, std::string_view cause) const {
    reader_->FailAt(here_[chosen], cause);
  }

  std::string Place() const { return reader_->Place(); }

 private:
  bool NextFile();

  Session& session_;
  Header header_;
  std::vector<Input> files_;
  Columns columns_;
  size_t next_file_ = 0;
  std::unique_ptr<TableReader> reader_;
  Columns here_;  // The columns in the file being read.
  int64_t rows_ = 0;
  double bytes_ = 0;
  double bytes_done_ = 0;
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_DATA_ROW_STREAM_H_
