#pragma once

#include <memory>

#include "server/redis/redis.h"
#include "server/saves/save_backend.h"

namespace statecraft {

/// Saved progress that a whole fleet shares. `local`, which may be null, has what this server saved
/// before it was in a fleet: values that Redis lacks are copied from there.
std::unique_ptr<SaveBackend> OpenRedisSaves(const RedisUrl& url, const std::string& game,
                                            const std::string& server_id,
                                            std::unique_ptr<SaveBackend> local);

}  // namespace statecraft
