// What the admin API says of a room. Each takes a quick copy on the room's worker, and makes its
// JSON on the caller's thread. Each throws WorkerStuck, and gives null if there is no such thing.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "server/host/commons.h"

namespace statecraft {

nlohmann::json ViewRooms(Commons& commons);
/// Its players, and where its entities are.
nlohmann::json ViewRoom(Commons& commons, uint64_t room);
nlohmann::json ViewMap(Commons& commons, uint64_t room);
/// Its machines and trees with their active parts, its parameters and its last transitions.
nlohmann::json ViewEntity(Commons& commons, uint64_t room, uint32_t entity);

}  // namespace statecraft
