#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "shared/transport/keys.h"

namespace statecraft {

/// Cuts a fuzzer's input into numbers and short strings. Past its end, all are empty.
class Pieces {
 public:
  explicit Pieces(Bytes input) : left_(AsText(input)) {}

  bool done() const { return left_.empty(); }
  uint8_t Byte() { return done() ? 0 : static_cast<uint8_t>(Take(1)[0]); }
  std::string_view Text() { return Take(Byte()); }

  /// `sound`, with a few stretches written over.
  std::string Damage(std::string sound) {
    for (int left = Byte() % 4; left > 0 && !sound.empty(); --left) {
      const size_t high = Byte();
      const size_t at = (high << 8 | Byte()) % sound.size();
      const std::string_view patch = Take(1 + Byte() % 8);
      sound.replace(at, patch.size(), patch);
    }
    return sound;
  }

 private:
  std::string_view Take(size_t size) {
    const std::string_view piece = left_.substr(0, size);
    left_.remove_prefix(piece.size());
    return piece;
  }

  std::string_view left_;
};

}  // namespace statecraft
