#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shared/expression_compiler/scope.h"

namespace statecraft {

/// Whom a sense or an action is about. The first four are one entity each; the rest are groups,
/// which never include the dead or the entity itself.
struct Who {
  enum class Type : uint8_t {
    kSelf,
    kTarget,
    kOwner,
    kAttacker,
    kEnemies,
    kAllies,
    kPlayers,
    kEveryone,
    kTeam,
    kKind,
    /// The kinds that extend an abstract one.
    kFamily,
  };

  Type type = Type::kSelf;
  /// Of the team, the kind or the family.
  uint16_t index = 0;

  bool operator==(const Who&) const = default;
  bool is_group() const {
    return type != Type::kSelf && type != Type::kTarget && type != Type::kOwner &&
           type != Type::kAttacker;
  }
  bool names_kinds() const { return type == Type::kKind || type == Type::kFamily; }
};

/// The names of the sort "place" that come before those of the maps' objects.
inline const std::vector<std::string>& PlaceWords() {
  static const std::vector<std::string> words = {"destination", "home",  "click",
                                                 "target",      "owner", "caller"};
  return words;
}

/// How a game's names of the sort "who" are numbered: the words, and then its teams, kinds and
/// families. Those of the sort "group" are the same, from the first group on.
struct WhoNames {
  static constexpr auto kFirstGroup = static_cast<size_t>(Who::Type::kEnemies);

  static const std::vector<std::string>& Words() {
    static const std::vector<std::string> words = {"self",    "target", "owner",   "attacker",
                                                   "enemies", "allies", "players", "everyone"};
    return words;
  }

  static WhoNames In(const NameLists& names) {
    return {names.at("team").size(), names.at("kind").size()};
  }

  Who At(size_t name) const {
    constexpr auto kWords = static_cast<size_t>(Who::Type::kTeam);
    if (name < kWords) return {static_cast<Who::Type>(name)};
    const size_t index = name - kWords;
    if (index < teams) return {Who::Type::kTeam, static_cast<uint16_t>(index)};
    if (index < teams + kinds) return {Who::Type::kKind, static_cast<uint16_t>(index - teams)};
    return {Who::Type::kFamily, static_cast<uint16_t>(index - teams - kinds)};
  }
  Who Group(size_t group) const { return At(kFirstGroup + group); }

  size_t teams = 0;
  size_t kinds = 0;
};

}  // namespace statecraft
