#pragma once

#include <memory>
#include <mutex>

#include "server/capacity/helper_threads.h"
#include "server/connections/listener_state.h"
#include "server/host/directory.h"
#include "server/host/fleet.h"
#include "server/recording/recording_writer.h"
#include "server/replication/game_version.h"
#include "server/saves/save_store.h"

namespace statecraft {

struct HostSettings {
  static constexpr size_t kMostWorkers = 256;

  enum class Audience : uint8_t { kNobody, kTrusted, kAnyone };

  size_t workers = 1;
  /// How many the process can keep busy; 0 for all that it may run on.
  size_t cores = 0;
  uint32_t most_players = 4096;
  uint32_t most_rooms = 2048;
  /// A room's seed follows from this and its name.
  uint64_t seed = 0;
  /// How long a silent player's seat is kept.
  uint32_t grace_seconds = 60;
  /// The most that one client's snapshots take.
  uint32_t client_bytes_per_second = 40'000;
  Audience debug_overlay = Audience::kTrusted;
  /// What unnamed rooms are called, before their number.
  std::string room_prefix = "room-";
  KeyPair identity;
  AdmissionSettings admission;
};

/// About the most that a room of this game takes with so many entities.
uint64_t RoomBytes(const Game& game, size_t entities);

/// What the workers of a server share. Safe from any thread.
class ServerState {
 public:
  ServerState(std::shared_ptr<const GameVersion> game_version, HostSettings host_settings);

  /// What new rooms play.
  std::shared_ptr<const GameVersion> game_version() const;
  void set_game_version(std::shared_ptr<const GameVersion> game_version);

  /// Null until one is given, and then for good.
  SaveStore* saves() const;
  void set_saves(std::unique_ptr<SaveStore> store);

  HelperThreads& helpers() { return helpers_; }

  const HostSettings settings;
  ListenerState listener_state;
  MemoryBudget memory;
  Directory directory;
  /// Each may be null. They are set before the workers start, and outlive them.
  RecordingWriter* recording_writer = nullptr;
  Fleet* fleet = nullptr;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const GameVersion> game_version_;
  std::unique_ptr<SaveStore> saves_;
  /// Last, as its jobs use the rest.
  HelperThreads helpers_{settings.cores};
};

}  // namespace statecraft
