// What the admin API says of a room. Each takes a quick copy on the room's worker, and makes its
// JSON on the caller's thread. Each throws WorkerStuck, and gives null if there is no such thing.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "server/host/host.h"

namespace statecraft {

nlohmann::json ViewRooms(Host& server);
/// Its players, and where its entities are.
nlohmann::json ViewRoom(Host& server, uint64_t room);
nlohmann::json ViewMap(Host& server, uint64_t room);
/// Its machines and trees with their active parts, its parameters and its last transitions.
nlohmann::json ViewEntity(Host& server, uint64_t room, uint32_t entity);

}  // namespace statecraft
