#pragma once

#include "shared/character/character.h"

namespace statecraft {

/// Gives the body what its states have asked for in this step, and back what they no longer ask
/// for. Call between the machines and the move. True if its size has changed.
bool ApplyBodyChanges(Character& self);

}  // namespace statecraft
