// One room's simulation: the benchmark's rules on one b2World.
#pragma once

#include <optional>
#include <random>

#include "grid.h"
#include "map.h"

struct Entity {
  Kind kind = Kind::None;
  State state = State::Idle;
  Animation animation = Animation::Stand;
  uint32_t stateStart = 0, animationStart = 0;
  uint32_t duration = 0;  // of a monster's idle or patrol, in steps
  int facing = 1, hp = 0;
  uint8_t buttons = 0;
  b2Vec2 feet{}, spawn{};
  b2Body* body = nullptr;
};

class Room {
 public:
  Room(const Map& map, uint32_t seed);

  std::optional<Id> join();
  void leave(Id player);
  void press(Id player, uint8_t buttons) { entities_[player].buttons = buttons; }
  void step(uint32_t now);

  void capture(std::vector<Fields>& out) const;
  void listAll(std::vector<Id>& out) const;
  void listInView(Id player, std::vector<Id>& out) const;

 private:
  void create(Entity& e, Kind kind, b2Vec2 spawn);
  void respawn(Entity& e);
  void enter(Entity& e, State state);
  void animate(Entity& e, float speed) const;
  void hurt(Entity& e, int damage);
  float thinkPlayer(Entity& e);
  float thinkMonster(Entity& e);
  void strike(const Entity& player);
  Entity* nearestPlayer(b2Vec2 from);
  bool blocked(const Entity& monster) const;

  const Map& map_;
  b2World world_;
  std::vector<Entity> entities_;  // indexed by id: player seats, then monsters
  Grid players_, monsters_;
  std::minstd_rand random_;
  uint32_t now_ = 0;
};
