#include "data/row_stream.h"

#include <utility>

namespace scorequant::cli {

RowStream::RowStream(Session& session, Header header, std::vector<Input> files,
                     Columns columns)
    : session_(session),
      header_(std::move(header)),
      files_(std::move(files)),
      columns_(std::move(columns)) {
  for (const Input& file : files_) bytes_ += static_cast<double>(file.size());
}

bool RowStream::Next() {
  while (!reader_ || !reader_->Next()) {
    if (!NextFile()) return false;
  }
  if (++rows_ % 8192 == 0) {
    session_.console.Progress(
        "reading",
        (bytes_done_ + static_cast<double>(reader_->bytes_read())) / bytes_);
  }
  return true;
}

bool RowStream::NextFile() {
  if (reader_) {
    for (const std::string& note : reader_->Notes())
      session_.console.Note(note);
    bytes_done_ += static_cast<double>(reader_->bytes_read());
    reader_.reset();
  }
  if (next_file_ == files_.size()) return false;
  reader_ = OpenTable(files_[next_file_++], header_.hints());
  here_ = header_.In(*reader_, columns_);
  if (header_.named() == reader_->names().empty()) {
    session_.console.Note(
        Text("only one of ", header_.file(), " and ", reader_->file(),
             " has a header, so their columns are matched by position"));
  }
  session_.console.Log("reading " + reader_->file());
  return true;
}

}  // namespace scorequant::cli
