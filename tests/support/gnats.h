#pragma once

#include <map>

#include "tests/support/match.h"

namespace statecraft {

/// A row of gnats that never settle, all in view. Their ids count from 1, away from the start.
TestGame Gnats(int count);

/// Runs the match, and gives how many of the client's snapshots told of each entity, by id. It
/// takes the client's `on_snapshot`.
std::map<uint32_t, int> CountUpdates(Match& match, TestClient& client, int steps);

}  // namespace statecraft
