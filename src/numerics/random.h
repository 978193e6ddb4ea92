// Random numbers that depend on the seed alone: the standard library's
// distributions differ between implementations.

#ifndef SCOREQUANT_NUMERICS_RANDOM_H_
#define SCOREQUANT_NUMERICS_RANDOM_H_

#include <cstdint>

namespace scorequant {

// Element `position` of the SplitMix64 stream that starts at `seed`.
inline uint64_t Hash(uint64_t seed, uint64_t position) {
  uint64_t z = seed + (position + 1) * 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

// In [0, 1).
inline double ToUniform(uint64_t bits) {
  return static_cast<double>(static_cast<int64_t>(bits >> 11)) * 0x1p-53;
}

class Random {
 public:
  // Different streams of one seed are independent.
  Random(uint64_t seed, uint64_t stream) : seed_(Hash(Hash(0, seed), stream)) {}

  uint64_t Bits() { return Hash(seed_, position_++); }
  double Uniform() { return ToUniform(Bits()); }
  int64_t Below(int64_t bound) {
    return static_cast<int64_t>(Bits() % static_cast<uint64_t>(bound));
  }

 private:
  uint64_t seed_;
  uint64_t position_ = 0;
};

}  // namespace scorequant

#endif  // SCOREQUANT_NUMERICS_RANDOM_H_
