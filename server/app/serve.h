#pragma once

#include "server/app/commands.h"
#include "server/app/serve_options.h"

namespace statecraft {

/// Each runs until a signal stops it, and returns the exit status.
int Replay(const std::filesystem::path& file, const ListenOptions& options);
int Serve(const GameChoice& choice, const Registry& registry, const ServeOptions& options);

}  // namespace statecraft
