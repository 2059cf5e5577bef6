#pragma once

// The lists of words inside inputs and snapshots. Protobuf packs each word as a varint.

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

namespace statecraft {

using Words = std::span<const uint32_t>;

/// How many bytes a word takes on the wire.
constexpr size_t WireBytes(uint32_t word) { return (std::bit_width(word | 1) + 6) / 7; }

inline size_t WireBytes(Words words) {
  size_t bytes = 0;
  for (const uint32_t word : words) bytes += WireBytes(word);
  return bytes;
}

/// Builds a few words: one record, or one run of input.
class WordWriter {
 public:
  static constexpr size_t kCapacity = 80;

  Words words() const { return {words_.data(), size_}; }
  size_t wire_bytes() const { return WireBytes(words()); }

  void Put(uint32_t word) { words_[size_++] = word; }
  void PutSigned(int32_t n) { Put(static_cast<uint32_t>(n) << 1 ^ static_cast<uint32_t>(n >> 31)); }
  void PutFloat(float number) { Put(std::bit_cast<uint32_t>(number)); }

  /// Puts a word of flags, which Field then sets.
  void BeginFields() {
    fields_at_ = size_;
    Put(0);
  }
  /// Sets `bit` if `present`, and returns `present`.
  bool Field(uint32_t bit, bool present) {
    words_[fields_at_] |= present ? bit : 0;
    return present;
  }

 private:
  // Left unset: clearing it would cost more than writing most records.
  std::array<uint32_t, kCapacity> words_;
  size_t size_ = 0;
  size_t fields_at_ = 0;
};

/// Reads words that cannot be trusted. After any fault, ok() is false and every word is 0.
class WordReader {
 public:
  explicit WordReader(Words words) : left_(words) {}

  bool ok() const { return ok_; }
  bool done() const { return left_.empty(); }

  uint32_t Fail() {
    ok_ = false;
    left_ = {};
    return 0;
  }

  uint32_t Get(uint32_t most = UINT32_MAX) {
    if (left_.empty() || left_[0] > most) return Fail();
    const uint32_t word = left_[0];
    left_ = left_.subspan(1);
    return word;
  }
  int32_t GetSigned() {
    const uint32_t word = Get();
    return static_cast<int32_t>(word >> 1 ^ (0 - (word & 1)));
  }
  float GetFloat() {
    const auto number = std::bit_cast<float>(Get());
    return std::isfinite(number) ? number : static_cast<float>(Fail());
  }

  void BeginFields() { fields_ = Get(); }
  bool Field(uint32_t bit) const { return (fields_ & bit) != 0; }

 private:
  Words left_;
  uint32_t fields_ = 0;
  bool ok_ = true;
};

}  // namespace statecraft
