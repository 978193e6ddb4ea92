#include "io/frames.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace scorequant::cli {
namespace {

// In pieces, so that a damaged size asks for no more memory than has arrived.
template <typename T>
bool ReadValues(std::FILE* stream, uint64_t bytes, std::vector<T>& values) {
  constexpr uint64_t kFirstPiece = 1 << 16;
  const uint64_t count = bytes / sizeof(T);
  while (values.size() < count) {
    const uint64_t have = values.size();
    const uint64_t piece = std::min(count - have, have + kFirstPiece);
    values.resize(have + piece);
    if (std::fread(&values[have], sizeof(T), piece, stream) != piece)
      return false;
  }
  return bytes % sizeof(T) == 0;
}

}  // namespace

std::string BytesOf(const Frame& frame) {
  std::string texts;
  for (const std::string& text : frame.texts) texts += text + '\0';
  const std::array<uint64_t, 2> sizes = {texts.size(),
                                         frame.numbers.size() * sizeof(double)};
  std::string bytes(reinterpret_cast<const char*>(sizes.data()), sizeof sizes);
  bytes += texts;
  if (frame.numbers.empty()) return bytes;
  return bytes.append(reinterpret_cast<const char*>(frame.numbers.data()),
                      sizes[1]);
}

std::optional<Frame> ReadFrame(std::FILE* stream) {
  std::vector<uint64_t> sizes;
  std::vector<char> texts;
  Frame frame;
  if (!ReadValues(stream, 2 * sizeof(uint64_t), sizes) ||
      !ReadValues(stream, sizes[0], texts) ||
      !ReadValues(stream, sizes[1], frame.numbers) ||
      (!texts.empty() && texts.back() != '\0')) {
    return std::nullopt;
  }
  for (size_t at = 0; at < texts.size(); at += frame.texts.back().size() + 1) {
    frame.texts.emplace_back(&texts[at]);
  }
  return frame;
}

}  // namespace scorequant::cli
