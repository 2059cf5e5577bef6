#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "server/physics/loose_bodies.h"
#include "server/world/crowd.h"

namespace statecraft {

/// The entities that others run into: doors, platforms, crates, balls, and characters that block
/// each other. A room with none of them pays nothing, and a body with none near it very little.
class Obstacles {
 public:
  /// It keeps the fixed ones in `walls`, by their ids.
  Obstacles(const Map& map, Walls& walls, Population& population)
      : map_(map), level_(*map.level), walls_(walls), population_(population), crowd_(population) {}

  bool empty() const { return props_.empty() && fixed_.empty() && crowd_.empty(); }

  /// Call for every entity that comes or goes.
  void Add(const Entity& entity);
  void Remove(const Entity& entity);
  /// Call once those that were removed are no longer present.
  void Tidy();

  size_t loose_bodies() const { return loose_ ? loose_->size() : 0; }

  /// Brings the walls up to date with the fixed ones, which may have opened, broken or been moved.
  void UpdateWalls();

  /// Moves the platforms and the loose bodies.
  void MoveProps(uint32_t now);
  /// Then this moves any other body, among them. False if it has been crushed.
  [[nodiscard]] bool Move(Entity& entity);

  /// What is solid around an entity, and what is in an area but for characters. Each lasts until
  /// the next call.
  Terrain GatherTerrain(const Entity& entity);
  Terrain GatherProps(const Entity& entity, const Box& area);

 private:
  void Index(uint32_t now);
  void StepLooseBodies();

  const Map& map_;
  const Level& level_;
  Walls& walls_;
  Population& population_;
  Crowd crowd_;
  /// The slots of the fixed ones: in order, and by id.
  std::vector<uint32_t> fixed_;
  std::unordered_map<uint32_t, uint32_t> fixed_by_id_;
  /// The slots of those that move, and are not characters.
  std::vector<uint32_t> props_;
  /// Made with the first crate or ball.
  std::unique_ptr<LooseBodies> loose_;
  PointGrid grid_;
  /// How far any prop reaches from its centre, with a step's travel.
  Vec2 reach_;
  bool indexed_ = false;
  bool tidy_ = true;

  /// What was last gathered, and the slots of the loose bodies among that.
  Nearby near_;
  std::vector<uint32_t> near_loose_;
};

}  // namespace statecraft
