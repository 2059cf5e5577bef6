#pragma once

#include "server/actions/registry.h"

namespace statecraft {

/// The whole of `statecraft-server`, with the actions, senses and states of `registry`. A server
/// with C++ of its own calls this from its `main`.
int ServerMain(int argc, char** argv, const Registry& registry);

}  // namespace statecraft
