#pragma once

#include "server/world/world.h"

namespace statecraft {

/// Raise it once for a release in which the same game and inputs play differently.
inline constexpr uint32_t kRulesVersion = 1;

/// Differs, for all practical purposes, between two rooms that have gone different ways.
uint64_t HashOf(const World& world);

}  // namespace statecraft
