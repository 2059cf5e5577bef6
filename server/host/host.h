#pragma once

// What other threads have every worker do. None of these waits for it.

#include "server/host/server_state.h"

namespace statecraft {

/// New rooms play it, and the others go over to it within a third of a second.
void SetGameVersion(ServerState& server, std::shared_ptr<const GameVersion> game_version);
/// Says a line to every room, or only to the one with this id.
void Announce(ServerState& server, const std::string& text,
              std::optional<uint64_t> room = std::nullopt);
/// Takes the place of the bans that there were, and drops whoever is now banned.
void SetBans(ServerState& server, BanList bans);

}  // namespace statecraft
