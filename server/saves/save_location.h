#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "server/redis/redis.h"
#include "server/saves/save_backend.h"

namespace statecraft {

/// Where a server keeps saved progress: in its state folder or, in a fleet, in Redis.
struct SaveLocation {
  std::filesystem::path state_folder;
  std::optional<RedisUrl> redis;

  /// For a server. In a fleet, what the state folder has is merged into Redis before any player is
  /// served, and the folder notes where it has gone. Throws std::runtime_error, naming the command
  /// that helps, if the newest saves are somewhere else.
  std::unique_ptr<SaveBackend> Open(const std::string& game) const;

  /// Merges a game's saves from Redis into the state folder or, with no Redis, gives them up.
  /// Returns how many players' that changed. Throws std::runtime_error while the fleet runs.
  size_t LeaveFleet(const std::string& game) const;

  /// What a game that gives no name is called when it is hosted from `folder`, whose real name is
  /// `folder_name`. Through a link it keeps the name that it first had there, so that pointing the
  /// link at the next release hides no saves.
  std::string NameFor(const std::filesystem::path& folder, const std::string& folder_name) const;
};

}  // namespace statecraft
