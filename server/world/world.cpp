#include "server/world/world.h"

#include <algorithm>
#include <utility>

namespace statecraft {

World::World(std::shared_ptr<const Game> game, uint64_t seed) : Room(seed), game_(std::move(game)) {
  BeginScene(game_->maps.front());
}

void World::BeginScene(const Map& map) {
  if (scene_) ++scene_number_;
  population_.SetGame(*game_);
  set_walls(scene_.emplace(*game_, map, population_).walls);
}

void World::ForEachAt(const Entity& self, Who group, const Box& area,
                      const std::function<void(Entity&)>& visit) {
  if (neighbours().Allows(self)) neighbours().ForEachAt(self, group, area, std::cref(visit));
}

bool World::Announce(std::string text) {
  if (!announcing_.Take(step(), kStepsPerSecond / 2, 16)) return false;
  announcements_.push_back(std::move(text));
  return true;
}

bool World::Send(PlayerId to, std::string name, Value value) {
  if (to == kNoPlayer || !seats_.MessagesTo(to).Take(step(), kStepsPerSecond / 10, 32))
    return false;
  messages_.push_back({to, std::move(name), std::move(value)});
  return true;
}

void World::Teleport(Entity& entity, Vec2 feet) {
  PlaceMover(entity.body, entity.kind->mover, level(), feet);
  entity.placed_step = step();
  entity.carrier = {};
  entity.path.used_step = 0;
  entity.grounded_step = entity.body.grounded ? step() : 0;
}

void World::SetTeam(Entity& entity, uint8_t team) {
  if (std::exchange(entity.team, team) != team) neighbours().OnRegrouped();
}

void World::OnPlayback(Agent& agent, size_t layer, uint16_t fade_steps, bool retimed) {
  changes_.push_back({.type = Change::Type::kPlayback,
                      .layer = static_cast<uint8_t>(layer),
                      .retimed = retimed,
                      .fade_steps = fade_steps,
                      .slot = static_cast<Entity&>(agent).slot,
                      .playback = agent.layers[layer].playback});
}

void World::OnEvent(Agent& agent, uint16_t event, float value) {
  changes_.push_back({.type = Change::Type::kEvent,
                      .event = event,
                      .slot = static_cast<Entity&>(agent).slot,
                      .value = value});
}

double World::Answer(Agent& asker, size_t query) {
  return group_totals_.Answer(static_cast<Entity&>(asker), query, *game_, population_);
}

Terrain World::GatherTerrain(const Character& character) {
  return scene_->obstacles.GatherTerrain(static_cast<const Entity&>(character));
}

Terrain World::GatherProps(const Character& character, const Box& area) {
  return scene_->obstacles.GatherProps(static_cast<const Entity&>(character), area);
}

Vec2 World::OffsetTo(const Character& character, Bearing bearing) {
  const auto& self = static_cast<const Entity&>(character);
  if (bearing == Bearing::kHome) return self.home - self.body.feet;
  const Entity* other = Find(bearing == Bearing::kTarget ? self.target : self.attacker);
  return other != nullptr ? other->body.Centre() - self.body.Centre() : Vec2{};
}

}  // namespace statecraft
