#include "io/text/records.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/error.h"

namespace scorequant::cli {
namespace {

constexpr size_t kBlockBytes = 1 << 18;
constexpr size_t kMaxRecordBytes = 1 << 22;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace

RecordReader::RecordReader(Input input) : input_(std::move(input)) {
  Refill();
  if (buffer_.starts_with(kByteOrderMark)) next_ = kByteOrderMark.size();
}

bool RecordReader::Refill() {
  buffer_.erase(0, next_);
  offset_ = bytes_read();
  next_ = 0;
  const size_t kept = buffer_.size();
  buffer_.resize(kept + kBlockBytes);
  buffer_.resize(kept + input_.Read(offset_ + static_cast<int64_t>(kept),
                                    &buffer_[kept], kBlockBytes));
  return buffer_.size() > kept;
}

bool RecordReader::Next() {
  line_ = next_line_;
  size_t length = 0;
  size_t line_end_bytes = 0;
  bool quoted = false;
  while (line_end_bytes == 0) {
    const char* start = buffer_.c_str() + next_;
    length += std::strcspn(start + length, "\r\n\"");
    if (length > kMaxRecordBytes) break;
    // One byte past a stop tells CR from CRLF.
    if (next_ + length + 1 >= buffer_.size() && Refill()) continue;
    if (next_ + length == buffer_.size()) break;
    start = buffer_.c_str() + next_;
    if (start[length] == '\0') {
      Fail(input_.name(), ", line ", line_,
           ": this is neither UTF-8 text nor .npy; save UTF-16, compressed "
           "and spreadsheet files as CSV or .npy first");
    }
    if (start[length] == '"') {
      if (!Trimmed({start, length}).starts_with('#')) quoted = !quoted;
      ++length;
      continue;
    }
    ++next_line_;
    const size_t bytes =
        start[length] == '\r' && start[length + 1] == '\n' ? 2 : 1;
    (quoted ? length : line_end_bytes) += bytes;
  }
  if (quoted)
    Fail(input_.name(), ", line ", line_, ": a quote is never closed");
  if (length > kMaxRecordBytes) {
    Fail(input_.name(), ", line ", line_, " is longer than ", kMaxRecordBytes,
         " bytes");
  }
  text_ = {buffer_.data() + next_, length};
  next_ += length + line_end_bytes;
  return length + line_end_bytes > 0;
}

bool FieldSplitter::Split(std::string_view record, Fields& fields) {
  fields.clear();
  if (record.find('"') != record.npos) return SplitQuoted(record, fields);
  if (separator_ == kBlanks) {
    while (!(record = Trimmed(record)).empty()) {
      fields.emplace_back(record.begin(),
                          std::ranges::find_if(record, [](char c) {
                            return c == ' ' || c == '\t';
                          }));
      record.remove_prefix(fields.back().size());
    }
    return true;
  }
  for (;;) {
    const size_t end = record.find(separator_);
    fields.push_back(Trimmed(record.substr(0, end)));
    if (end == record.npos) return true;
    record.remove_prefix(end + 1);
  }
}

Names FieldSplitter::Verbatim(std::string_view record) const {
  const bool blanks = separator_ == kBlanks;
  const bool tabs = blanks && record.find('"') == record.npos;
  Names fields;
  bool quoted = false;
  for (size_t start = 0, end = 0; end <= record.size(); ++end) {
    if (end < record.size()) {
      const char c = record[end];
      if (c == '"') quoted = !quoted;
      if (quoted || (c != separator_ && !(tabs && c == '\t'))) continue;
    }
    const std::string_view field = record.substr(start, end - start);
    const std::string_view bare = Trimmed(field);
    start = end + 1;
    if (bare.starts_with('"')) {
      std::string& text = fields.emplace_back();
      for (size_t i = 1; i + 1 < bare.size(); i += bare[i] == '"' ? 2 : 1) {
        text += bare[i];
      }
    } else if (!blanks || !bare.empty()) {
      fields.emplace_back(blanks ? bare : field);
    }
  }
  return fields;
}

// Quotes enclose a whole field, blanks aside, and are doubled inside it.
bool FieldSplitter::SplitQuoted(std::string_view record, Fields& fields) {
  // Reserved so that views stay put.
  unquoted_.clear();
  unquoted_.reserve(record.size());
  for (;;) {
    size_t end = record.find(separator_);
    const std::string_view bare = Trimmed(record.substr(0, end));
    if (bare.starts_with('"')) {
      record.remove_prefix(record.find('"'));
      const std::optional<std::string_view> text = TakeQuoted(record);
      end = record.find(separator_);
      if (!text || !Trimmed(record.substr(0, end)).empty()) return false;
      fields.push_back(Trimmed(*text));
    } else if (bare.find('"') != bare.npos) {
      return false;
    } else if (separator_ != kBlanks || !bare.empty()) {
      fields.push_back(bare);
    }
    if (end == record.npos) return true;
    record.remove_prefix(end + 1);
  }
}

std::optional<std::string_view> FieldSplitter::TakeQuoted(
    std::string_view& rest) {
  const size_t start = unquoted_.size();
  for (;;) {
    const size_t close = rest.find('"', 1);
    if (close == rest.npos) return std::nullopt;
    unquoted_ += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (!rest.starts_with('"'))
      return std::string_view(unquoted_).substr(start);
    unquoted_ += '"';
  }
}

}  // namespace scorequant::cli
