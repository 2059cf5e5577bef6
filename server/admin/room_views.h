// What the admin API says of a room. Each takes a quick copy on the room's worker, and makes its
// JSON on the caller's thread. Each throws WorkerStuck, and gives null if there is no such thing.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "server/host/server_state.h"

namespace statecraft {

nlohmann::json ViewRooms(ServerState& server);
/// Its players, and where its entities are.
nlohmann::json ViewRoom(ServerState& server, uint64_t room);
nlohmann::json ViewMap(ServerState& server, uint64_t room);
/// Its machines and trees with their active parts, its parameters and its last transitions.
nlohmann::json ViewEntity(ServerState& server, uint64_t room, uint32_t entity);

}  // namespace statecraft
