#pragma once

#include <string>
#include <vector>

#include "client/core/client.h"

namespace statecraft {

/// A dialogue or an inventory, from a parameter of the player's character.
struct Menu {
  Show type = Show::kDialogue;
  /// Who is speaking, or the parameter's name.
  std::string title;
  std::string text;
  /// To send with the id of the offer that is picked. If it is empty, they are only to look at.
  std::string command;
  std::vector<Offer> offers;
};

/// All of its inventories, and the dialogues that are not empty.
std::vector<Menu> MenusOf(const Client& client);

/// Whether a command is sent by picking from a menu, and so needs no control of its own.
bool IsSentByMenu(const Catalog& catalog, const Catalog::Command& command);

}  // namespace statecraft
