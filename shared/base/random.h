#pragma once

#include <cstdint>

namespace statecraft {

/// Folds `value` into `hash`, with SplitMix64's finaliser.
constexpr uint64_t Mix(uint64_t hash, uint64_t value) {
  uint64_t z = (hash ^ value) + 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

/// Maps random bits to [0, 1).
constexpr double ToFraction(uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

/// A small seeded generator. Unlike <random>'s distributions, it gives the same numbers with every
/// standard library. Not for secrets.
class Random {
 public:
  explicit Random(uint64_t seed = 0) : state_(Mix(0, seed)) {}

  uint64_t Next() { return Mix(state_, ++draws_ * 0x9E3779B97F4A7C15); }
  double Fraction() { return ToFraction(Next()); }
  double Between(double low, double high) { return low + (high - low) * Fraction(); }
  bool Chance(double probability) { return Fraction() < probability; }

  /// Identifies the generator's place in its sequence.
  uint64_t Hash() const { return Mix(state_, draws_); }

 private:
  uint64_t state_;
  uint64_t draws_ = 0;
};

}  // namespace statecraft
