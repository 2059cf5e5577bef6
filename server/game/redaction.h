#pragma once

#include <span>
#include <string>

#include "server/game/game.h"
#include "shared/expression_compiler/journal.h"

namespace statecraft {

/// Makes the copy of a kind's file that clients compile. It has the same states, timers and slots,
/// and nothing of what only the server does. `secrets` names the game's secret parameters.
Prediction Redact(const Node& file, const Behaviour& behaviour, const Journal& journal,
                  std::span<const std::string> secrets, size_t buttons);

}  // namespace statecraft
