// Expressions about other entities than the one that asks.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "shared/data/problems.h"
#include "shared/machine/expression.h"

namespace statecraft {

/// A question about a whole group, such as `any(players, hp > 0)`, or about one other entity.
struct GroupQuery {
  /// In the order of GroupQueryWords.
  enum class Type : uint8_t {
    kCount,
    kAny,
    kAll,
    kSum,
    kHighest,
    kRoom,
    kAttacker,
    kTarget,
    kOwner
  };
  static bool IsOfOne(Type type) { return type >= Type::kRoom; }

  Type type = Type::kCount;
  /// An index into the names of the sort "group".
  size_t group = 0;
  /// Worked out for each member. A plain count has none.
  std::optional<Expression> value;
  std::string text;
};

/// What the expressions of all a game's kinds have in common.
struct SharedNames {
  static constexpr size_t kMostGroupQueries = 256;

  /// A name that an expression uses of entities whose kinds may not be compiled yet.
  struct Use {
    bool is_state = false;
    /// Into `states`, or else into the names of the sort "parameter".
    size_t index = 0;
    /// Nothing for a player's character, whatever its kind.
    std::optional<size_t> group;
    Place place;
  };

  /// One that is inside another comes before it.
  std::deque<GroupQuery> group_queries;
  std::vector<std::string> states;
  /// To check once every kind is compiled.
  std::vector<Use> uses;
};

}  // namespace statecraft
