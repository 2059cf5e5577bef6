#pragma once

// What other threads have every worker do. None of these waits for it.

#include "server/host/commons.h"

namespace statecraft {

/// New rooms play it, and the others go over to it within a third of a second.
void SetEdition(Commons& commons, std::shared_ptr<const Edition> edition);
/// Says a line to every room, or only to the one with this id.
void Announce(Commons& commons, const std::string& text,
              std::optional<uint64_t> room = std::nullopt);
/// Takes the place of the bans that there were, and drops whoever is now banned.
void SetBans(Commons& commons, BanList bans);

}  // namespace statecraft
