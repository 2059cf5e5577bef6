#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "server/admin/admin_port.h"
#include "server/app/commands.h"
#include "server/app/file_watch.h"
#include "server/app/serve_options.h"
#include "server/fleet/agones.h"
#include "server/fleet/redis_fleet.h"
#include "server/saves/save_location.h"
#include "server/udp/workers.h"

namespace statecraft {

struct GameError : std::runtime_error {
  explicit GameError(std::vector<std::string> problems)
      : std::runtime_error("the game has errors"), lines(std::move(problems)) {}

  std::vector<std::string> lines;
};

/// A running server, with everything that its options ask for.
class Service final : public Operations {
 public:
  /// Loads the game and starts. Throws GameError or some other std::runtime_error.
  Service(const GameChoice& choice, const Registry& registry, const ServeOptions& options);

  /// Call several times a second, from one thread. False once it has drained.
  bool Tick();
  /// Says goodbye to the players, and writes what is left. False if some progress is lost.
  [[nodiscard]] bool Stop();

  Reloaded Reload() override;
  void Drain() override;
  bool draining() const override { return drain_until_.load() != Time(); }
  void ChangeBans(const std::function<void(BanList&)>& change) override;
  std::vector<ExtraMetric> Extras() const override;
  std::vector<FleetMember> Members() const override;

 private:
  /// Null if it has an error. `lines` gets its problems.
  std::shared_ptr<const GameVersion> Load(std::vector<std::string>& lines);
  /// Throws GameError. It also settles what a game with no name is called.
  std::shared_ptr<const GameVersion> LoadFirst();
  void OpenSaves(const Game& game);
  void JoinOthers();
  /// Measures memory, and logs a shortage of that or of processor time.
  void WatchLoad();
  void OpenAdmin();

  GameSource source_;
  const Registry& registry_;
  const ServeOptions options_;
  const std::filesystem::path state_;
  const SaveLocation save_location_;
  const std::string id_;

  /// For the rest of this group.
  std::mutex loading_;
  FileWatch game_files_;
  bool edited_ = false;
  /// Kept until no room has them, so that no worker has the work of freeing one.
  std::vector<std::shared_ptr<const GameVersion>> game_versions_;

  std::mutex banning_;
  FileWatch ban_file_;
  std::atomic<Time> drain_until_{};
  std::atomic<uint64_t> free_memory_ = 0;
  Time next_overload_line_;
  std::atomic<uint64_t> reloads_ = 0;
  std::atomic<uint64_t> failed_reloads_ = 0;

  /// Each uses only those above it.
  std::unique_ptr<RecordingWriter> recording_writer_;
  std::unique_ptr<Host> server_;
  std::unique_ptr<RedisFleet> fleet_;
  Ports ports_;
  std::unique_ptr<Agones> agones_;
  std::unique_ptr<AdminPort> admin_;
};

}  // namespace statecraft
