#pragma once

#include "server/content/kind_files.h"
#include "server/game/scripts.h"
#include "server/lua/script_files.h"

namespace statecraft {

/// Compiles a game's scripts and runs their top levels, to learn what functions they have.
class ScriptLoader {
 public:
  /// Reads the game's data. `start` is the first line of game.toml.
  ScriptLoader(const std::filesystem::path& folder, Place start, Problems& problems);

  /// Call for each kind in turn. Returns the names of the functions that its machines can call.
  std::vector<std::string> AddKind(const KindFile& kind);
  Scripts& scripts() { return *scripts_; }
  std::shared_ptr<const Scripts> Finish(const Vocabulary& vocabulary, const NameLists& names);

 private:
  /// Indices into Scripts::functions.
  const std::vector<uint32_t>& FunctionsOf(const std::string& file, Place named_at);

  Problems& problems_;
  std::shared_ptr<Scripts> scripts_;
  ScriptFiles files_;
  Sandbox sandbox_;
  std::map<std::string, std::vector<uint32_t>> functions_;
};

}  // namespace statecraft
