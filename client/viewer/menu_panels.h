#pragma once

#include <span>

#include "client/core/menus.h"

namespace statecraft {

/// Shows the player's dialogue and inventories, and sends what is clicked.
void DrawMenus(Client& client, std::span<const Menu> menus);

/// Picks a choice of the dialogue, counted from 0. False if there is no such choice.
bool PickChoice(Client& client, size_t choice);

}  // namespace statecraft
