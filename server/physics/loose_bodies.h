#pragma once

#include <cstdint>
#include <memory>

#include "server/physics/solid_index.h"
#include "shared/collision/mover.h"

namespace statecraft {

struct Material {
  /// In kg; 0 for 1 kg a square metre.
  float mass = 0;
  float friction = 0.6F;
  float bounce = 0;
};

/// A room's Box2D world: its crates and balls, and as much of everything else as is near them.
/// Bodies are known by their entities' slots.
///
/// A step's cost follows the moving bodies and their contacts, and a heap's contacts grow as its
/// square. So a body that would pass one of the limits stays where it is, outside the world, until
/// there is room.
class LooseBodies {
 public:
  static constexpr int kMostAwake = 2048;
  static constexpr int kMostContacts = 32'768;
  /// Of the bodies that a newcomer's box touches.
  static constexpr int kMostInHeap = 64;

  explicit LooseBodies(const SolidIndex& solids);
  ~LooseBodies();

  void Add(uint32_t slot, const Mover& body, const MoverDefinition& definition,
           const Material& material);
  void Remove(uint32_t slot);
  size_t size() const;

  /// Takes any change that the game has made to a loose body's position or velocity.
  void Write(uint32_t slot, const Mover& body);
  /// Speeds a loose body up toward `velocity`, with no more than `force` newtons for one step.
  void Push(uint32_t slot, Vec2 velocity, float force);
  /// Makes a character or a platform solid to loose bodies for the next step, over which it is
  /// taken to arrive at `bounds` by `travel`.
  void Obstruct(uint32_t slot, const Box& bounds, Vec2 travel, bool one_way);
  void Wake(uint32_t slot);

  /// Does next to nothing while everything is asleep.
  void Step();
  /// Gives a loose body's place, angle and velocities back.
  void Read(uint32_t slot, Mover& body) const;

 private:
  struct World;

  std::unique_ptr<World> world_;
};

}  // namespace statecraft
