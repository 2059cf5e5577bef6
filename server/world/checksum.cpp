#include "server/world/checksum.h"

#include <bit>

namespace statecraft {

// Recordings store this, so it is part of their format and must not change. It need not cover a new
// field: whatever matters soon shows in where entities are, their states or their values. It is
// taken on every step, so only the last mixing of each entity is thorough.
uint64_t HashOf(const World& world) {
  const auto pair = [](auto low, auto high) {
    return uint64_t{std::bit_cast<uint32_t>(high)} << 32 | std::bit_cast<uint32_t>(low);
  };
  uint64_t all = Mix(world.step(), world.random().Hash());
  for (const uint32_t slot : world.present()) {
    const Entity& it = world.entities()[slot];
    uint64_t hash = 0;
    const auto add = [&](auto... words) { ((hash = std::rotl(hash, 11) * 5 + words), ...); };
    add(pair(it.id, it.target.id), pair(it.hp, it.score), pair(it.body.feet.x, it.body.feet.y),
        pair(it.body.velocity.x, it.body.velocity.y), pair(it.body.z, it.body.vz),
        pair(it.heading.x, it.heading.y),
        pair(it.invulnerable_until, it.team << 24 | it.circles << 16 | it.input.pressed));
    for (const double value : it.values) add(std::bit_cast<uint64_t>(value));
    for (const LayerState& layer : std::span(it.layers).first(it.behaviour->layers.size()))
      add(pair(layer.playback.since,
               uint32_t{layer.playback.state} << 16 | layer.playback.animation));
    all += Mix(hash, it.kind->index);
  }
  return all;
}

}  // namespace statecraft
