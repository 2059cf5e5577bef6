#pragma once

#include <filesystem>
#include <optional>

#include "server/game/game.h"
#include "shared/machine_compiler/action_compiler.h"

namespace statecraft {

/// Compiles a kind's file in two passes, because its actions can name other kinds' parameters.
class KindCompiler {
 public:
  /// The first pass: the parameters.
  KindCompiler(const Field& file, const Vocabulary& vocabulary, SharedNames& shared_names,
               Kind& kind);

  /// In a game with scripts, call between the two. `functions` are those that its machines can
  /// call.
  void UseScripts(KindScripts& scripts, std::vector<std::string> functions);

  /// The second: everything else. `names` are the game's lists, by sort.
  void Finish(const Game& game, const std::filesystem::path& folder, const NameLists& names);

 private:
  void ReadHp();
  void ReadNeeds();
  void CheckPanels(const Game& game);
  void PrepareForScripts();
  void ReadBody(const Game& game);
  void PrepareBody();
  void ReadProbes();
  void ReadCircles();
  Circle ReadCircle(const Field& field);
  void ReadMachines(const std::filesystem::path& folder);
  void ReadSounds(const std::filesystem::path& folder);

  Table table_;
  Kind& kind_;
  MachineScope scope_;
  KindScripts* scripts_ = nullptr;
};

}  // namespace statecraft
