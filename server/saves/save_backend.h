#pragma once

#include <map>
#include <ranges>
#include <string>
#include <vector>

#include "server/saves/save_record.h"

namespace statecraft {

/// Where one game's saved progress is kept, as one writer sees it. Use it from one thread. Each
/// call may block, or throw std::runtime_error.
class SaveBackend {
 public:
  using Players = std::vector<std::string>;

  struct Condition {
    /// It has lost writes since the last check, as a Redis does that restarts without its files.
    bool lost_writes = false;
    /// Why a write would not survive a crash, and what to do about it. Empty if it would.
    std::string not_durable;
  };

  virtual ~SaveBackend() = default;

  /// Call before writing, and at least once a second, to show that this writer is alive.
  virtual Condition Check() = 0;
  /// Becomes each player's one writer, and gives their records. Without `insist`, it leaves out
  /// those whom another living writer has.
  virtual SaveRecords Take(const Players& players, bool insist) = 0;
  /// Replaces the records of players that it has taken. Returns those whom another writer has taken
  /// since, of whom it has written nothing.
  virtual Players Write(const SaveRecords& records) = 0;
  virtual void Release(const Players& players) = 0;

  /// These two take nobody. A player with nothing saved has an empty record.
  virtual SaveRecords Read(const Players& players) = 0;
  virtual SaveRecords ReadAll() = 0;
  /// Whether a server of this game is running on it.
  virtual bool HasOtherWriters() = 0;
};

template <typename Value>
SaveBackend::Players PlayersOf(const std::map<std::string, Value>& by_player) {
  return std::ranges::to<SaveBackend::Players>(std::views::keys(by_player));
}

}  // namespace statecraft
