// The records of a text file, and the fields of a record.

#ifndef SCOREQUANT_TOOLS_CLI_IO_TEXT_RECORDS_H_
#define SCOREQUANT_TOOLS_CLI_IO_TEXT_RECORDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.h"
#include "io/strings.h"

namespace scorequant::cli {

// A record is a line, or several if a quoted field holds line ends.
class RecordReader {
 public:
  explicit RecordReader(Input input);

  bool Next();

  // Valid until the next record.
  std::string_view text() const { return text_; }
  // Where the record starts, from 1.
  int64_t line() const { return line_; }
  int64_t bytes_read() const { return offset_ + static_cast<int64_t>(next_); }

 private:
  // Moves the unread bytes to the front and adds more. False at the end.
  bool Refill();

  Input input_;
  std::string buffer_;
  int64_t offset_ = 0;  // Of the buffer in the file.
  size_t next_ = 0;     // Of the next record in the buffer.
  std::string_view text_;
  int64_t line_ = 0;
  int64_t next_line_ = 1;
};

using Fields = std::vector<std::string_view>;

// The separator that stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

class FieldSplitter {
 public:
  explicit FieldSplitter(char separator) : separator_(separator) {}

  // False if a quote is out of place. The fields are trimmed, and valid while
  // `record` is and until the next call.
  bool Split(std::string_view record, Fields& fields);

  // The fields of a record that Split accepts, with their blanks: all of those
  // in quotes, or else all up to the separators.
  Names Verbatim(std::string_view record) const;

 private:
  bool SplitQuoted(std::string_view record, Fields& fields);
  // Removes a quoted field from the front of `rest`, and returns its text.
  std::optional<std::string_view> TakeQuoted(std::string_view& rest);

  char separator_;
  std::string unquoted_;
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_IO_TEXT_RECORDS_H_
