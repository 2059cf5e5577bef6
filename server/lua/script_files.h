#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "server/lua/sandbox.h"
#include "server/lua/script_function.h"
#include "shared/data/problems.h"

namespace statecraft {

/// The usual form of a script's path within its game. Throws ScriptError if it is no such path.
std::string ScriptPath(std::string file);

/// Reads and compiles a game's Lua files, as they are asked for.
class ScriptFiles {
 public:
  /// `problems` must outlive it, and is told of each path.
  ScriptFiles(std::filesystem::path folder, Problems& problems)
      : folder_(std::move(folder)), problems_(problems) {}

  /// For a Sandbox, which this must outlive.
  Sandbox::CodeFinder finder() {
    return [this](const std::string& file) { return CodeOf(file); };
  }
  /// By ScriptPath.
  const std::map<std::string, std::string>& code() const { return code_; }
  /// Where a failure is, or else `fallback`.
  Place PlaceOf(const ScriptFailure& failure, Place fallback);

 private:
  std::string_view CodeOf(const std::string& file);

  std::filesystem::path folder_;
  Problems& problems_;
  std::map<std::string, std::string> code_;
};

/// Runs a file, and lists its functions in the order in which they are written.
std::optional<ScriptFailure> ListFunctions(Sandbox& sandbox, const std::string& file,
                                           std::vector<ScriptFunction>& functions);
/// For within Sandbox::Run.
void PushFunction(lua_State* lua, const ScriptFunction& function);

}  // namespace statecraft
