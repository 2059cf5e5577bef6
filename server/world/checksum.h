#pragma once

#include "server/world/world.h"

namespace statecraft {

/// Differs, for all practical purposes, between two rooms that have gone different ways.
uint64_t HashOf(const World& world);

}  // namespace statecraft
