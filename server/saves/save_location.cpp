#include "server/saves/save_location.h"

#include <unistd.h>

#include <utility>

#include "server/log/log.h"
#include "server/saves/redis_saves.h"
#include "server/saves/save_editing.h"
#include "server/saves/sqlite_saves.h"
#include "shared/base/format.h"
#include "shared/platform/files.h"
#include "shared/transport/keys.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

// Set in a Redis that has ever held the game's saves.
constexpr const char* kInUse = "in use";

std::string AddressOf(const RedisUrl& url) {
  return Format("{}/{}", url.server.ToString(), url.database);
}

// A fleet's saves, as one of its servers sees them: with those of its own folder moved in.
class FleetSaves final : public SaveBackend {
 public:
  FleetSaves(const RedisUrl& url, const std::string& game, std::unique_ptr<SqliteSaves> local)
      : address_(AddressOf(url)), redis_(url, game), local_(std::move(local)) {}

  // Throws if the folder has been with another Redis, and this one has nothing.
  void RequireSameFleet() {
    const std::string before = local_ ? local_->fleet() : "";
    if (before.empty() || before == address_ || !redis_.Flag(kInUse).empty()) return;
    throw RedisRefusal(
        Format("the saved progress is in the Redis at {}, and not in the one at {}; bring it back "
               "first with: "
               "statecraft-server saves leave-fleet --game GAME --redis URL",
               before, address_));
  }

  Condition Check() override {
    Condition condition = redis_.Check();
    lost_writes_ = lost_writes_ || condition.lost_writes;
    if (condition.lost_writes) moved_in_ = false;
    if (!moved_in_) MoveIn();
    condition.lost_writes = std::exchange(lost_writes_, false);
    return condition;
  }
  SaveRecords Take(const Players& players, bool insist) override {
    SaveRecords records = redis_.Take(players, insist);
    // What another server's hold on them has kept out so far.
    SaveRecords merged;
    for (auto& [id, record] : records) {
      if (to_move_ && to_move_->contains(id))
        merged[id] = record = Merged(record, to_move_->at(id));
    }
    if (!merged.empty()) redis_.Write(merged);
    return records;
  }
  Players Write(const SaveRecords& records) override { return redis_.Write(records); }
  void Release(const Players& players) override { redis_.Release(players); }
  SaveRecords Read(const Players& players) override { return redis_.Read(players); }
  SaveRecords ReadAll() override { return redis_.ReadAll(); }
  bool HasOtherWriters() override { return redis_.HasOtherWriters(); }

 private:
  void MoveIn() {
    if (!to_move_) {
      RequireSameFleet();
      redis_.Flag(kInUse, "yes");
      // First, so that no server on its own can change them once they have been read.
      if (local_) local_->set_fleet(address_);
      to_move_ = local_ ? local_->ReadAll() : SaveRecords();
      std::string digest;
      for (const auto& [id, record] : *to_move_) {
        digest += Format("{} {}", id, record.changed);
        for (const auto& [name, value] : record.values)
          digest += Format(" {} {}", name, ToJson(value));
        digest = ToHex(HashOf(digest));
      }
      moved_flag_ = "moved " + digest;
      if (!redis_.Flag(moved_flag_).empty()) to_move_->clear();
    }
    EditedSaves outcome = EditSaves(redis_, *to_move_, Merged);
    if (outcome.changed > 0)
      Log(LogLevel::kInfo, "the saved progress of {players} players has moved to Redis",
          {{"players", outcome.changed}});
    to_move_ = std::move(outcome.busy);
    if (!to_move_->empty()) return;
    redis_.Flag(moved_flag_, "yes");
    to_move_.reset();
    moved_in_ = true;
  }

  const std::string address_;
  RedisSaves redis_;
  /// Null if the state folder cannot be written, and has no saves.
  std::unique_ptr<SqliteSaves> local_;
  std::optional<SaveRecords> to_move_;
  std::string moved_flag_;
  bool moved_in_ = false;
  /// Not yet reported, as the check that found it went on to fail.
  bool lost_writes_ = false;
};

// With the links in it left as they are, even one that the shell has followed to get here.
fs::path PathAsTyped(const fs::path& folder) {
  std::error_code stale;
  const fs::path shells = Environment("PWD");
  const fs::path here = fs::equivalent(shells, ".", stale) ? shells : fs::current_path();
  return (here / folder / "game.toml").lexically_normal().parent_path();
}

}  // namespace

std::unique_ptr<SaveBackend> SaveLocation::Open(const std::string& game) const {
  const bool has_local =
      !redis || exists(SaveFile(state_folder)) || access(state_folder.c_str(), W_OK) == 0;
  auto local = has_local ? std::make_unique<SqliteSaves>(state_folder, game) : nullptr;
  if (!redis) {
    local->RequireHere();
    local->Check();
    return local;
  }
  if (local && local->HasOtherWriters())
    throw std::runtime_error(
        Format("a server of '{}' that is not in the fleet keeps its saves in {}; stop it, or give "
               "another --state-dir",
               game, state_folder.string()));
  auto saves = std::make_unique<FleetSaves>(*redis, game, std::move(local));
  try {
    saves->RequireSameFleet();
  } catch (const RedisRefusal&) {
    throw;
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it is checked once Redis
                                         // answers
  }
  return saves;
}

size_t SaveLocation::LeaveFleet(const std::string& game) const {
  SqliteSaves local(state_folder, game);
  EditedSaves outcome;
  if (redis) {
    RedisSaves fleets(*redis, game);
    if (fleets.HasOtherWriters())
      throw std::runtime_error(
          "the fleet is still saving progress; stop its servers, and wait 5 s after a crash");
    // On a tie the fleet's wins, as it has had them last.
    outcome =
        EditSaves(local, fleets.ReadAll(), [](const SaveRecord& stored, const SaveRecord& brought) {
          return Merged(brought, stored);
        });
  }
  if (!outcome.busy.empty())
    throw std::runtime_error("a server is using these saves on its own; stop it first");
  local.set_fleet("");
  return outcome.changed;
}

std::string SaveLocation::NameFor(const fs::path& folder, const std::string& folder_name) const {
  constexpr size_t kLongestFolderName = 4096;
  const fs::path typed = PathAsTyped(folder);
  const fs::path note = state_folder / "names" / ToHex(HashOf(typed.string())).substr(0, 32);
  if (exists(note)) return ReadFile(note, kLongestFolderName);
  if (typed.filename() == folder_name) return folder_name;
  // A server that is new to a fleet has no note of its own.
  const std::string name = redis ? RedisSaves(*redis, "").Flag(typed, folder_name) : folder_name;
  CreatePrivateFile(note, name);
  return name;
}

}  // namespace statecraft
