#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/actions/registry.h"
#include "server/saves/save_file.h"
#include "server/saves/save_location.h"

namespace statecraft {

struct SavesOptions {
  std::string state_folder;
  std::string redis;
  /// A game's folder or name; empty for every game in the state folder or the file.
  std::string game;
  std::string file;
  std::string player;
  bool overwrite = false;
  bool abandon = false;
};

/// The subcommands of `statecraft-server saves`. Each throws std::runtime_error if it fails.
class SavesCommands {
 public:
  SavesCommands(const SavesOptions& options, const Registry& registry);

  void Backup() const;
  void Restore() const;
  void Export() const;
  void Import() const;
  void Show() const;
  void Delete() const;
  void LeaveFleet() const;

 private:
  using PlayerAction =
      std::function<void(const std::string& game, SaveBackend&, const SaveRecords& own)>;

  std::unique_ptr<SaveBackend> Open(const std::string& game) const;
  /// The games to work on, when no file names them.
  std::vector<std::string> Games() const;
  GameSaves ReadAll() const;
  /// Only the chosen game's, if there is one.
  GameSaves Chosen(GameSaves saves) const;
  void SetDamagedFileAside() const;
  /// Acts in each game in which the chosen player has anything saved. Throws if there is none.
  void ForPlayer(const PlayerAction& act) const;

  const SavesOptions& options_;
  SaveLocation location_;
  /// Folded.
  std::string game_;
};

}  // namespace statecraft
