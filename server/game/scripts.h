#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "server/lua/script_function.h"
#include "shared/machine_compiler/registry.h"

namespace statecraft {

/// What a script can be told of.
enum class Handler : uint8_t { kSpawn, kStrike, kHit, kDeath, kKill, kTouch, kCommand };

/// By Handler.
inline const std::vector<std::string>& HandlerNames() {
  static const std::vector<std::string> names = {"on_spawn", "on_strike", "on_hit",    "on_death",
                                                 "on_kill",  "on_touch",  "on_command"};
  return names;
}

/// What the world must be told of beforehand, and what a kind's `needs` calls each.
inline constexpr std::array kPreparedFeatures = {Feature::kTarget, Feature::kAim, Feature::kClicks,
                                                 Feature::kResizing, Feature::kOpening};
inline const std::vector<std::string>& PreparedFeatureNames() {
  static const std::vector<std::string> names = {"target", "aim", "clicks", "resizing", "opening"};
  return names;
}

/// A kind's part in its game's scripts. Functions are indices into Scripts::functions.
struct KindScripts {
  /// How many values each entity has for the actions that scripts ask of it.
  static constexpr size_t kScratchSlots = 16;

  /// By Handler, with those of ancestors first.
  std::array<std::vector<uint32_t>, 7> handlers;
  /// By the names of the sort "function".
  std::vector<uint32_t> callable;
  /// The names that are its own, such as its circles.
  NameLists names;
  /// What the world has prepared for it.
  std::set<Feature> features;
  Slot first_scratch = 0;

  const std::vector<uint32_t>& Of(Handler handler) const {
    return handlers[std::to_underlying(handler)];
  }
};

/// A game's scripts, compiled, with what each room needs to run them.
struct Scripts {
  /// Lua's bytecode, by file.
  std::map<std::string, std::string> code;
  std::vector<ScriptFunction> functions;
  /// By kind.
  std::vector<KindScripts> kinds;
  /// The files in the folder `data`, by name.
  Value data;
  Vocabulary vocabulary;
  NameLists names;
};

}  // namespace statecraft
