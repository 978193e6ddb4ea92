#include "design/source_files.h"

#include <algorithm>
#include <functional>
#include <map>

#include <utility>

#include "io/error.h"
#include "io/number.h"
#include "io/python_table.h"

namespace scorequant::cli {
namespace {

// The library merges its cells once a batch, so batches should be long.
constexpr size_t kMostBatchRows = 1 << 16;
constexpr size_t kMostBatchNumbers = 1 << 21;

bool IsHistogram(const Header& header) {
  return header.names() == Names{std::string(kHistogramColumn)};
}

}  // namespace

SourceFiles::SourceFiles(Session& session, const api::Sums& sums,
                         const api::Report& source, Header header,
                         std::vector<Input> own)
    : session_(session),
      name_(source.String("name")),
      names_(source.Strings("columns")),
      header_(std::move(header)),
      own_(std::move(own)) {
  const Names text_columns = source.Strings("text_columns");
  for (const std::string& name : names_) {
    is_text_.push_back(std::ranges::count(text_columns, name) > 0);
    if (is_text_.back()) text_names_.push_back(name);
  }
  if (!IsHistogram(header_)) FindColumns(sums);
}

void SourceFiles::FindColumns(const api::Sums& sums) {
  Names present = header_.names();
  std::string missing;
  std::map<int, std::string> spellings;
  std::string ambiguous;
  for (size_t j = 0; j < names_.size(); ++j) {
    try {
      const int column = header_.Find(names_[j], "for the analysis");
      (is_text_[j] ? columns_.texts : columns_.numbers).push_back(column);
      if (header_.named()) present[column] = names_[j];
      // The library would take them for two, and vary only one.
      if (const auto [first, added] = spellings.emplace(column, names_[j]);
          !added) {
        ambiguous = Text(Quoted(first->second), " and ", Quoted(names_[j]),
                         " are the same column of ", header_.file(),
                         "; write it in one way throughout");
      }
    } catch (const Error& error) {
      missing = error.what();
    }
  }
  if (!ambiguous.empty()) Fail(ambiguous);
  // The library finds a missing column's nearest match, and forgotten weights.
  std::erase_if(present, std::not_fn(IsUtf8));
  if (header_.named() &&
      (missing.empty() || std::ssize(present) == header_.width())) {
    api::Check(sq_sums_add, sums, name_.c_str(), nullptr, 0,
               std::ssize(present), std::ssize(present), 1,
               api::Texts(present).data(), nullptr);
  }
  if (!missing.empty()) Fail(missing);
}

std::vector<int32_t> SourceFiles::CodesOf(const RowBatch& batch,
                                          const api::Sums& sums) const {
  const size_t width = text_names_.size();
  std::vector<int32_t> codes(batch.texts.size());
  for (size_t j = 0; j < width; ++j) {
    Names distinct;
    std::map<std::string_view, int32_t> places;
    for (size_t k = j; k < codes.size(); k += width) {
      const auto [entry, added] = places.try_emplace(
          batch.texts[k], static_cast<int32_t>(distinct.size()));
      if (added) distinct.push_back(batch.texts[k]);
      codes[k] = entry->second;
    }
    std::vector<int32_t> found(distinct.size());
    api::Check(sq_sums_text_codes, sums, name_.c_str(), text_names_[j].c_str(),
               api::Texts(distinct).data(), std::ssize(distinct), found.data());
    for (size_t k = j; k < codes.size(); k += width) codes[k] = found[codes[k]];
  }
  return codes;
}

bool SourceFiles::Read(RowStream& rows, const api::Sums& sums,
                       std::vector<double>& values) const {
  const size_t most =
      std::min(kMostBatchRows * names_.size(), kMostBatchNumbers);
  values.clear();
  for (RowBatch batch; values.size() < most && rows.Read(batch);) {
    auto number = batch.numbers.cbegin();
    const std::vector<int32_t> codes = CodesOf(batch, sums);
    auto code = codes.cbegin();
    for (int64_t row = 0; row < batch.rows(); ++row) {
      for (const bool is_text : is_text_) {
        values.push_back(is_text ? *code++ : *number++);
      }
    }
  }
  return !values.empty();
}

void SourceFiles::AddTo(const api::Sums& sums) const {
  if (IsHistogram(header_)) {
    for (const Input& input : own_) {
      const auto [edges, yields, variances] = ReadRootHistogram(input.name());
      api::Check(sq_sums_add_histogram, sums, name_.c_str(), edges.data(),
                 yields.data(), variances.data(), std::ssize(yields));
    }
    return;
  }
  const int64_t width = std::ssize(names_);
  api::Options options = session_.Options({});
  RowStream rows(session_, header_, own_, columns_);
  std::vector<double> values;
  for (int64_t done = 0; Read(rows, sums, values);
       done += std::ssize(values) / width) {
    try {
      api::Check(sq_sums_add, sums, name_.c_str(), values.data(),
                 std::ssize(values) / width, width, width, 1,
                 api::Texts(names_).data(), options.Set("row_offset", done));
    } catch (const api::Failure& failure) {
      FailAtRow(failure);
    }
  }
}

// The library says "row N of 'SOURCE' has ...". Reading up to that row again is
// cheaper than remembering every row's line.
void SourceFiles::FailAtRow(const api::Failure& failure) const {
  const std::string message = failure.what();
  const size_t of = message.find(" of '");
  const size_t has = message.rfind("' has ");
  if (!message.starts_with("row ") || of == message.npos) Fail(message);
  const int64_t row =
      ParsePlain<int64_t>(message.substr(4, of - 4)).value_or(-1);
  if (row < 0 || has == message.npos) Fail(message);
  const std::string place =
      RowStream(session_, header_, own_, columns_).PlaceOfRow(row);
  if (place.empty()) Fail(message);
  Fail(place, message.substr(has + 1));
}

}  // namespace scorequant::cli
