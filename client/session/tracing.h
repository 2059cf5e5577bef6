#pragma once

#include <string>

#include "client/replica/replica.h"

namespace statecraft {

/// The trace of the newest snapshot: a line of JSON for each appearance and each entry into a
/// state.
std::string TraceOf(const Catalog& catalog, const Replica& replica);

}  // namespace statecraft
