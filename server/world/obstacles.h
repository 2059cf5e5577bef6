#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/physics/loose_bodies.h"
#include "server/physics/point_grid.h"
#include "server/world/population.h"

namespace statecraft {

/// The entities that others run into: platforms, doors, crates, balls, and characters that block
/// each other. A room with none of them pays nothing, and a body with none near it very little.
class Obstacles {
 public:
  Obstacles(const Map& map, Population& population)
      : map_(map), level_(*map.level), population_(population) {}

  bool empty() const { return slots_.empty(); }
  /// Call for every entity that comes or goes.
  void Add(const Entity& entity);
  void Remove(const Entity& entity);
  /// Call once those that were removed are no longer present.
  void Tidy();
  size_t loose_bodies() const { return loose_ ? loose_->size() : 0; }

  /// Moves the platforms and the loose bodies.
  void MoveProps();
  /// Then this moves any other body, among them. False if it has been crushed.
  [[nodiscard]] bool Move(Entity& entity);

  /// What is solid around an entity. It lasts until the next call.
  Terrain GatherTerrain(const Entity& entity);

 private:
  void Index();
  void StepLooseBodies();
  void Gather(const Entity& entity, const Box& area);
  void MoveAmongOthers(Entity& entity);
  bool PushOut(Entity& entity);
  /// The entity whose brush this is, if it is no part of the map.
  Entity* OwnerOf(const Brush* brush);

  const Map& map_;
  const Level& level_;
  Population& population_;
  std::vector<uint32_t> slots_;
  /// Made with the first crate or ball.
  std::unique_ptr<LooseBodies> loose_;
  PointGrid grid_;
  /// How far any obstacle reaches from its centre, with a step's travel.
  Vec2 reach_;
  bool indexed_ = false;
  bool tidy_ = true;
  /// The last Gather, and the slot of each.
  std::vector<Brush> near_;
  std::vector<uint32_t> near_slots_;
};

}  // namespace statecraft
