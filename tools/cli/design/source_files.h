// The files of one source of an analysis, on their way into the sums.

#ifndef SCOREQUANT_TOOLS_CLI_DESIGN_SOURCE_FILES_H_
#define SCOREQUANT_TOOLS_CLI_DESIGN_SOURCE_FILES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "data/row_stream.h"
#include "design/handles.h"

namespace scorequant::cli {

class SourceFiles {
 public:
  // `source` is one of the `sources` of the analysis of `sums`. Its columns are
  // found in `header`, and this rank reads `own`.
  SourceFiles(Session& session, const api::Sums& sums,
              const api::Report& source, Header header, std::vector<Input> own);

  // In constant memory.
  void AddTo(const api::Sums& sums) const;

 private:
  void FindColumns(const api::Sums& sums);
  // Replaces `values` by the next rows, if there are any.
  bool Read(RowStream& rows, const api::Sums& sums,
            std::vector<double>& values) const;
  // The library's number for each of the batch's texts.
  std::vector<int32_t> CodesOf(const RowBatch& batch,
                               const api::Sums& sums) const;
  [[noreturn]] void FailAtRow(const api::Failure& failure) const;

  Session& session_;
  std::string name_;
  Names names_;  // Of the columns, as the library knows them.
  std::vector<bool> is_text_;
  Names text_names_;
  Header header_;
  // The library judges missing values, since other samples' rows may have them.
  ColumnChoice columns_{.keeps_missing = true};
  std::vector<Input> own_;
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_DESIGN_SOURCE_FILES_H_
