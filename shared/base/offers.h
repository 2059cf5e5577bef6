#pragma once

#include <string>
#include <vector>

#include "shared/base/value.h"

namespace statecraft {

/// How clients show a shared parameter that holds text or a table.
enum class Show : uint8_t { kText, kNothing, kDialogue, kInventory };

/// A choice of a dialogue, or an item of an inventory.
struct Offer {
  std::string text;
  /// What picking it sends.
  std::string id;
  /// A count, or a word about it. It may be empty.
  std::string detail;
};

/// What a player can pick from a parameter. The client lists these, and the server takes no other.
std::vector<Offer> OffersOf(Show show, const Value& value);

/// A member of a table, as text; empty if there is none.
std::string TextUnder(const Value& table, std::string_view key);

}  // namespace statecraft
