#include "io/npy_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "io/error.h"
#include "io/number.h"

namespace scorequant::cli {
namespace {

constexpr int64_t kMaxNpyHeaderBytes = 1 << 16;
constexpr int64_t kMaxNpyColumns = 1 << 16;
constexpr int64_t kNpyBlockBytes = 1 << 21;

// What follows 'key': in the header, a Python dictionary.
std::string_view Entry(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  return colon == header.npos ? "" : Trimmed(header.substr(colon + 1));
}

template <typename T>
double Decode(const char* bytes, bool swapped) {
  std::array<char, sizeof(T)> copy;
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (swapped) std::ranges::reverse(copy);
  return static_cast<double>(std::bit_cast<T>(copy));
}

class NpyTable final : public TableReader {
 public:
  explicit NpyTable(Input input) : input_(std::move(input)) {
    file_ = input_.name();
    const std::string header = ReadHeader();
    ReadType(Entry(header, "descr"));
    const std::string_view order = Entry(header, "fortran_order");
    by_column_ = order.starts_with("True");
    if (!by_column_ && !order.starts_with("False")) FailDamaged();
    ReadShape(Entry(header, "shape"));
  }

  bool Next() override {
    if (row_ + 1 >= rows_) return false;
    if (++row_ == block_start_ + block_rows_) ReadBlock();
    return true;
  }

  double Number(int column) const override {
    const double value = Value(column);
    if (!std::isfinite(value)) FailAt(column, Text(value, " is not finite"));
    return value;
  }

  std::string Cell(int column) const override {
    return Shortest(Value(column));
  }

  std::string Place() const override {
    return Text(file_, ", row ", row_, " (from 0)");
  }

  int64_t bytes_read() const override {
    return data_start_ + (row_ + 1) * width_ * item_bytes_;
  }

 private:
  [[noreturn]] void FailDamaged() const {
    Fail(file_, ": the .npy header is damaged");
  }

  // The magic string, two bytes of version, the header's length, the header.
  std::string ReadHeader() {
    std::array<char, 12> start{};
    input_.Read(0, start.data(), start.size());
    if (start[6] < 1 || start[6] > 3) FailDamaged();
    const int length_bytes = start[6] == 1 ? 2 : 4;
    int64_t length = 0;
    for (int i = length_bytes - 1; i >= 0; --i) {
      length = length * 256 + static_cast<unsigned char>(start[8 + i]);
    }
    data_start_ = 8 + length_bytes + length;
    if (length > kMaxNpyHeaderBytes || data_start_ > input_.size())
      FailDamaged();
    std::string header(length, '\0');
    input_.Read(8 + length_bytes, header.data(), header.size());
    return header;
  }

  void ReadType(std::string_view entry) {
    if (entry.size() < 5) FailDamaged();
    const std::string_view type = entry.substr(2, 3);
    if (type == "f8'") decode_ = Decode<double>;
    if (type == "f4'") decode_ = Decode<float>;
    if (type == "i8'") decode_ = Decode<int64_t>;
    if (type == "i4'") decode_ = Decode<int32_t>;
    if (decode_ == nullptr || (entry[1] != '<' && entry[1] != '>')) {
      Fail(file_, " holds ",
           entry[0] == '[' ? "records"
                           : Quoted(entry.substr(1, entry.find('\'', 1) - 1)),
           "; save a plain array of float32, float64, int32 or int64");
    }
    item_bytes_ = type[1] - '0';
    swapped_ =
        (entry[1] == '<') != (std::endian::native == std::endian::little);
  }

  void ReadShape(std::string_view entry) {
    const size_t close = entry.find(')');
    if (!entry.starts_with('(') || close == entry.npos) FailDamaged();
    std::vector<int64_t> shape;
    for (entry = entry.substr(1, close - 1); !Trimmed(entry).empty();) {
      const size_t comma = std::min(entry.find(','), entry.size());
      const auto size = ParsePlain<int64_t>(Trimmed(entry.substr(0, comma)));
      if (!size || *size < 0) FailDamaged();
      shape.push_back(*size);
      entry.remove_prefix(std::min(comma + 1, entry.size()));
    }
    if (shape.empty() || shape.size() > 2) {
      Fail(file_, " has ", shape.size(), " dimensions; a table has 1 or 2");
    }
    rows_ = shape[0];
    const int64_t columns = shape.size() == 2 ? shape[1] : 1;
    if (columns < 1 || columns > kMaxNpyColumns) {
      Fail(file_, " has ", columns, " columns, outside 1 to ", kMaxNpyColumns,
           "; a table has one row per event");
    }
    width_ = static_cast<int>(columns);
    const int64_t bytes = input_.size() - data_start_;
    if (bytes % (columns * item_bytes_) != 0 ||
        bytes / (columns * item_bytes_) != rows_) {
      Fail(file_, ": the header says ", rows_, " x ", columns, " numbers of ",
           item_bytes_, " bytes, but ", bytes, " bytes follow it");
    }
  }

  void ReadBlock() {
    const int64_t row_bytes = width_ * item_bytes_;
    block_start_ = row_;
    block_rows_ = std::min(rows_ - row_, kNpyBlockBytes / row_bytes);
    block_.resize(block_rows_ * row_bytes);
    if (!by_column_) {
      input_.Read(data_start_ + row_ * row_bytes, block_.data(), block_.size());
      return;
    }
    const int64_t column_bytes = block_rows_ * item_bytes_;
    for (int64_t j = 0; j < width_; ++j) {
      input_.Read(data_start_ + (j * rows_ + row_) * item_bytes_,
                  &block_[j * column_bytes], column_bytes);
    }
  }

  double Value(int column) const {
    const int64_t i = row_ - block_start_;
    const int64_t item =
        by_column_ ? column * block_rows_ + i : i * width_ + column;
    return decode_(&block_[item * item_bytes_], swapped_);
  }

  Input input_;
  double (*decode_)(const char*, bool) = nullptr;
  int64_t item_bytes_ = 0;
  bool swapped_ = false;
  bool by_column_ = false;
  int64_t data_start_ = 0;
  int64_t rows_ = 0;
  int64_t row_ = -1;
  std::vector<char> block_;
  int64_t block_start_ = 0;
  int64_t block_rows_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> OpenNpyTable(Input input) {
  return std::make_unique<NpyTable>(std::move(input));
}

}  // namespace scorequant::cli
