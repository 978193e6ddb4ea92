#include "io/npy.h"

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
constexpr int64_t kNpyBatchCells = 1 << 18;

template <typename T>
T LoadItem(const char* bytes) {
  T item;
  std::memcpy(&item, bytes, sizeof(T));
  return item;
}

// IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction.
double LoadHalf(const char* bytes) {
  const int bits = LoadItem<uint16_t>(bytes);
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double size = exponent == 0 ? std::ldexp(fraction, -24)
                              : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : NAN;
  return bits >> 15 == 0 ? size : -size;
}

int LoadTruth(const char* bytes) { return *bytes == 0 ? 0 : 1; }

// The steps are the bytes from an item to that of the next row or column. Whole
// numbers keep every digit as text.
template <auto load>
void LoadCells(const char* items, int64_t row_step, int64_t column_step,
               const ColumnChoice& choice, RowBatch& batch) {
  for (int64_t i = 0; i < batch.rows(); ++i) {
    const auto item = [&](int j) {
      return load(items + i * row_step + j * column_step);
    };
    for (const int j : choice.numbers) {
      batch.numbers.push_back(static_cast<double>(item(j)));
    }
    for (const int j : choice.texts) batch.texts.push_back(Text(+item(j)));
  }
}

template <typename T>
constexpr auto kLoadPlain = LoadCells<LoadItem<T>>;

struct NpyType {
  std::array<std::string_view, 6> spellings;  // All that NumPy accepts.
  int64_t bytes;
  decltype(&LoadCells<LoadHalf>) load;
};

// Not long double: x86-64 and aarch64 write two formats under the name 'f16'.
constexpr std::array<NpyType, 12> kNpyTypes = {{
    {{"f8", "d", "float64", "double", "float"}, 8, kLoadPlain<double>},
    {{"f4", "f", "float32", "single"}, 4, kLoadPlain<float>},
    {{"f2", "e", "float16", "half"}, 2, LoadCells<LoadHalf>},
    {{"i8", "q", "l", "int64", "int", "long"}, 8, kLoadPlain<int64_t>},
    {{"i4", "i", "int32", "intc"}, 4, kLoadPlain<int32_t>},
    {{"i2", "h", "int16", "short"}, 2, kLoadPlain<int16_t>},
    {{"i1", "b", "int8", "byte"}, 1, kLoadPlain<int8_t>},
    {{"u8", "Q", "L", "uint64", "uint", "ulong"}, 8, kLoadPlain<uint64_t>},
    {{"u4", "I", "uint32", "uintc"}, 4, kLoadPlain<uint32_t>},
    {{"u2", "H", "uint16", "ushort"}, 2, kLoadPlain<uint16_t>},
    {{"u1", "B", "uint8", "ubyte"}, 1, kLoadPlain<uint8_t>},
    {{"b1", "?", "bool"}, 1, LoadCells<LoadTruth>},
}};

// What follows 'key': in the header, a Python dictionary.
std::string_view Entry(std::string_view header, std::string_view key) {
  const size_t start = header.find(Text("'", key, "':"));
  return start == header.npos ? "" : header.substr(start + key.size() + 3);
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

  std::string PlaceOf(int64_t row) const override {
    return Text(file_, ", row ", row, " (from 0)");
  }

  int64_t bytes_read() const override {
    return data_start_ + row_ * width_ * type_.bytes;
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
    // Python allows either quote, and white space between any two parts.
    std::ranges::replace(header, '"', '\'');
    std::erase_if(header, [](char c) {
      return c == ' ' || c == '\t' || c == '\n' || c == '\r';
    });
    return header;
  }

  void ReadType(std::string_view entry) {
    if (entry.starts_with("u'")) entry.remove_prefix(1);  // From Python 2.
    if (entry.size() < 3) FailDamaged();
    const std::string_view name = entry.substr(1, entry.find('\'', 1) - 1);
    swapped_ = name.starts_with(
        std::endian::native == std::endian::little ? '>' : '<');
    const auto bare = name.substr(name.find_first_of("<>=|") == 0 ? 1 : 0);
    const auto* type = std::ranges::find_if(kNpyTypes, [&](const NpyType& one) {
      return std::ranges::count(one.spellings, bare) > 0;
    });
    if (entry[0] != '\'' || bare.empty() || type == kNpyTypes.end()) {
      Fail(file_, " holds ", entry[0] == '[' ? "records" : Quoted(name),
           "; save a plain array of real numbers of at most 64 bits");
    }
    type_ = *type;
  }

  void ReadShape(std::string_view entry) {
    const size_t close = entry.find(')');
    if (!entry.starts_with('(') || close == entry.npos) FailDamaged();
    std::vector<int64_t> shape;
    for (entry = entry.substr(1, close - 1); !entry.empty();) {
      const size_t comma = std::min(entry.find(','), entry.size());
      std::string_view digits = entry.substr(0, comma);
      if (digits.ends_with('L')) digits.remove_suffix(1);  // From Python 2.
      const auto size = ParsePlain<int64_t>(digits);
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
    if (bytes % (columns * type_.bytes) != 0 ||
        bytes / (columns * type_.bytes) != rows_) {
      Fail(file_, ": the header says ", rows_, " x ", columns, " numbers of ",
           type_.bytes, " bytes, but ", bytes, " bytes follow it");
    }
  }

  // In the file's order of items, and this machine's order of bytes.
  void ReadBlock(int64_t rows) {
    const int64_t runs = by_column_ ? width_ : 1;
    const int64_t step = width_ / runs * type_.bytes;
    block_.resize(runs * rows * step);
    for (int64_t j = 0; j < runs; ++j) {
      input_.Read(data_start_ + (j * rows_ + row_) * step,
                  &block_[j * rows * step], rows * step);
    }
    for (auto at = block_.begin(); swapped_ && at != block_.end();
         at += type_.bytes) {
      std::reverse(at, at + type_.bytes);
    }
  }

  void Fill(const ColumnChoice& choice, RowBatch& batch,
            int64_t most) override {
    const int64_t rows =
        std::min({most, rows_ - row_, kNpyBatchCells / width_});
    if (rows == 0) return;
    ReadBlock(rows);
    while (batch.rows() < rows) batch.positions.push_back(row_++);
    type_.load(block_.data(), type_.bytes * (by_column_ ? 1 : width_),
               type_.bytes * (by_column_ ? rows : 1), choice, batch);
    const size_t count = choice.numbers.size();
    for (size_t k = 0; k < batch.numbers.size() && !choice.keeps_missing; ++k) {
      if (std::isfinite(batch.numbers[k])) continue;
      FailAt(batch.positions[k / count], choice.numbers[k % count],
             Text(batch.numbers[k], " is not finite"));
    }
  }

  Input input_;
  NpyType type_{};
  bool swapped_ = false;
  bool by_column_ = false;
  int64_t data_start_ = 0;
  int64_t rows_ = 0;
  int64_t row_ = 0;  // The next one.
  std::vector<char> block_;
};

}  // namespace

std::unique_ptr<TableReader> OpenNpyTable(Input input) {
  return std::make_unique<NpyTable>(std::move(input));
}

}  // namespace scorequant::cli
