#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shared/data/problems.h"

namespace statecraft {

inline constexpr size_t kDeepestNode = 64;

/// A value from a file, whatever its syntax, with the place where it was written.
struct Node {
  enum class Type : uint8_t { kNothing, kFlag, kNumber, kText, kList, kTable };

  Type type = Type::kNothing;
  Place place;
  /// Its key in the table that holds it: as written, and in the form that look-ups compare.
  std::string name;
  std::string key;
  /// Also a flag, as 0 or 1.
  double number = 0;
  std::string text;
  /// Of a list or a table, in the file's order.
  std::vector<Node> children;
  /// Takes the place of `children` for a map's long lists of tile ids.
  std::vector<uint32_t> cells;

  const Node* Find(std::string_view wanted_key) const;
};

/// Gives `table` whatever `base` has and it lacks. Tables merge key by key; lists do not.
void Inherit(Node& table, const Node& base);

}  // namespace statecraft
