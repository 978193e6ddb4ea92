// Sums as 64-bit words: a mark, the rules of a later pass, each stream in turn,
// and a checksum.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <set>

#include "design/sums.h"
#include "numerics/linear_algebra.h"
#include "numerics/random.h"
#include "rule/rule_file.h"

namespace scorequant::design {
namespace {

constexpr uint64_t kSumsMark = 0x31736d7573717300;  // "sqsums1".
constexpr size_t kWordBytes = sizeof(uint64_t);

class WordWriter {
 public:
  template <typename T>
  void Put(const T& word) {
    PutAll(std::span<const T>(&word, 1));
  }
  template <typename T>
  void PutAll(std::span<const T> words) {
    static_assert(sizeof(T) == kWordBytes);
    const std::span<const std::byte> added = std::as_bytes(words);
    const size_t start = bytes.size();
    bytes.resize(start + added.size());
    std::ranges::copy(added, bytes.data() + start);
  }

  void PutText(std::string_view text) {
    Put(std::ssize(text));
    std::vector<uint64_t> words((text.size() + kWordBytes - 1) / kWordBytes);
    std::ranges::copy(text, reinterpret_cast<char*>(words.data()));
    PutAll<uint64_t>(words);
  }

  std::vector<std::byte> bytes;
};

void RequireIntact(bool intact) {
  if (!intact) {
    Fail(Status::kBadFormat,
         "the bytes are not sums of this version of the library, or are "
         "damaged");
  }
}

class WordReader {
 public:
  explicit WordReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }

  template <typename T>
  T Take() {
    RequireIntact(rest_.size() >= kWordBytes);
    T word;
    std::memcpy(&word, rest_.data(), kWordBytes);
    rest_ = rest_.subspan(kWordBytes);
    return word;
  }
  int64_t TakeBetween(int64_t lowest, int64_t highest) {
    const auto number = Take<int64_t>();
    RequireIntact(number >= lowest && number <= highest);
    return number;
  }
  std::string_view TakeText() {
    const size_t size = TakeBetween(0, std::ssize(rest_));
    const size_t padded = (size + kWordBytes - 1) / kWordBytes * kWordBytes;
    RequireIntact(padded <= rest_.size());
    const std::string_view text(reinterpret_cast<const char*>(rest_.data()),
                                size);
    rest_ = rest_.subspan(padded);
    return text;
  }
  void AddTo(std::span<double> sums) {
    for (double& sum : sums) sum += Take<double>();
    RequireIntact(AllFinite(sums));
  }

 private:
  std::span<const std::byte> rest_;
};

uint64_t ChecksumOf(std::span<const std::byte> bytes) {
  uint64_t sum = 0;
  WordReader words(bytes);
  for (uint64_t position = 0; !words.done(); ++position) {
    sum += Hash(words.Take<uint64_t>(), position);
  }
  return sum;
}

constexpr int64_t kMostCount = int64_t{1} << 53;

// Empty for a first pass.
std::vector<Layer> ReadRules(WordReader& words, const FitModel& model) {
  std::vector<Layer> layers;
  for (int64_t left = words.TakeBetween(0, kMostCount); left > 0; --left) {
    const auto channel =
        static_cast<int>(words.TakeBetween(0, std::ssize(model.channels) - 1));
    Rule rule = RuleFromJson(words.TakeText());
    RequireIntact(rule.on_features() &&
                  rule.n_inputs() == std::ssize(model.channels[channel].on));
    layers.push_back({channel, std::move(rule.kind)});
  }
  return layers;
}

void ReadKeptRows(WordReader& words, KeptRows& kept) {
  kept.Thin(static_cast<double>(words.TakeBetween(0, KeptRows::kKeys)));
  std::vector<double> values(kept.values());
  for (int64_t left = words.TakeBetween(0, kMostCount); left > 0; --left) {
    const auto key = static_cast<double>(words.TakeBetween(0, KeptRows::kKeys));
    const auto copies = static_cast<double>(words.TakeBetween(1, kMostCount));
    for (double& value : values) {
      value = words.Take<double>();
      RequireIntact(!std::isnan(value));
    }
    kept.Add(key, copies, values);
  }
}

void WriteKeptRows(KeptRows kept, WordWriter& words) {
  kept.Settle();
  words.Put(static_cast<int64_t>(kept.limit()));
  words.Put(kept.size());
  for (int64_t i = 0; i < kept.size(); ++i) {
    words.Put(static_cast<int64_t>(kept.key(i)));
    words.Put(static_cast<int64_t>(kept.copies(i)));
    words.PutAll(kept.values(i));
  }
}

StreamSums ReadStream(WordReader& words, const StreamSums& like) {
  DecimalGrid grid = like.tally.grid();
  grid.absolute = static_cast<int>(words.TakeBetween(
      DecimalGrid::kFinestAbsolute, DecimalGrid::kCoarsestAbsolute));
  grid.relative =
      static_cast<int>(words.TakeBetween(DecimalGrid::kFinestRelative, 0));
  StreamSums part = like.EmptyCopy();
  part.tally = like.tally.EmptyOn(grid);
  part.rows = words.TakeBetween(0, kMostCount);
  part.fingerprint = words.Take<uint64_t>();
  for (int64_t left = words.TakeBetween(0, kMostCount); left > 0; --left) {
    auto lower = words.Take<double>();
    RequireIntact(std::isfinite(lower));
    int cell = 0;
    part.tally.Locate({&lower, 1}, {&cell, 1});
    words.AddTo(part.tally.sums(cell));
  }
  for (int64_t left = words.TakeBetween(0, kMostCount); left > 0; --left) {
    const auto lower = words.Take<double>();
    const auto upper = words.Take<double>();
    RequireIntact(lower < upper);
    words.AddTo(part.histogram[{lower, upper}]);
  }
  ReadKeptRows(words, part.kept);
  for (int64_t left = words.TakeBetween(0, kMostCount); left > 0; --left) {
    part.hashes.Add(words.TakeBetween(0, LeastHashes::kHashes - 1));
  }
  for (int64_t left = words.TakeBetween(0, kMostCount); left > 0; --left) {
    part.listed.emplace(words.TakeText());
  }
  return part;
}

}  // namespace

std::vector<std::byte> Sums::ToBytes() const {
  WordWriter words;
  words.Put(kSumsMark);
  words.Put<int64_t>(first_pass() ? 0 : std::ssize(layers_));
  for (const Layer& layer : layers_) {
    if (!layer.rule) continue;
    words.Put<int64_t>(layer.channel);
    words.PutText(RuleToJson(Rule{*layer.rule}));
  }
  for (const StreamSums& own : streams_) {
    const Tally& tally = own.tally;
    words.Put(Identity(own));
    words.Put<int64_t>(tally.grid().absolute);
    words.Put<int64_t>(tally.grid().relative);
    words.Put(own.rows);
    words.Put(own.fingerprint);
    words.Put<int64_t>(tally.size());
    for (int cell = 0; cell < tally.size(); ++cell) {
      words.Put(tally.lowers()[cell]);
      words.PutAll(tally.sums(cell));
    }
    words.Put(std::ssize(own.histogram));
    for (const auto& [edges, sums] : own.histogram) {
      words.Put(edges.first);
      words.Put(edges.second);
      words.PutAll<double>(sums);
    }
    WriteKeptRows(own.kept, words);
    words.Put(std::ssize(own.hashes.values()));
    words.PutAll(own.hashes.values());
    words.Put(std::ssize(own.listed));
    for (const std::string& text : own.listed) words.PutText(text);
  }
  words.Put(ChecksumOf(words.bytes));
  return std::move(words.bytes);
}

void Sums::MergeBytes(std::span<const std::byte> bytes) {
  RequireIntact(bytes.size() >= kWordBytes);
  const std::span<const std::byte> body =
      bytes.first(bytes.size() - kWordBytes);
  WordReader words(body);
  RequireIntact(words.Take<uint64_t>() == kSumsMark &&
                WordReader(bytes.last(kWordBytes)).Take<uint64_t>() ==
                    ChecksumOf(body));
  std::vector<Layer> layers = ReadRules(words, *model_);
  std::optional<Sums> later;
  if (!layers.empty() && first_pass() && !HasHistograms() &&
      std::ranges::count(streams_, 0, &StreamSums::rows) ==
          std::ssize(streams_)) {
    later = EmptyWith(std::move(layers));
  }
  Sums& into = later ? *later : *this;
  std::vector<StreamSums> parts;
  std::set<uint64_t> seen;
  while (!words.done()) {
    const auto identity = words.Take<uint64_t>();
    RequireIntact(seen.insert(identity).second);
    parts.push_back(ReadStream(words, into.FindStream(identity)));
  }
  into.Add(std::move(parts));
  if (later) *this = std::move(*later);
}

}  // namespace scorequant::design
