#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/named_values.h"

namespace statecraft {

/// Where one game's saved progress is kept. Only the store's thread calls it, and each call may
/// block, or throw std::runtime_error.
class SaveBackend {
 public:
  virtual ~SaveBackend() = default;

  /// Makes this server the player's one writer, and gives their values. Nothing if another server
  /// still is, unless it is to `insist`.
  virtual std::optional<NamedValues> Take(const std::string& player_id, bool insist) = 0;
  /// Adds to the values of each player, and removes none. When it returns they will survive a
  /// crash. Returns the players whom another server has taken, of whom it has written nothing.
  virtual std::vector<std::string> Write(const std::map<std::string, NamedValues>& changes) = 0;
  virtual void Release(const std::string& player_id) = 0;
};

}  // namespace statecraft
