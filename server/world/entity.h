// What actions and senses work on. An entity leads to its room and a room to its entities, so the
// two are declared together.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "server/world/entity_parts.h"

namespace statecraft {

class Room;

inline constexpr Vec2 kTouchMargin{3 * kSkin, 3 * kSkin};

/// A character, projectile, pickup or area. The parts that every step reads come first.
struct Entity : Character, Makeup, Identity, Perception, Health, Experience, SceneState {
  Room& room() const;
  EntityRef ref() const { return {slot, id}; }
  /// Whom its hits and offspring belong to: a projectile's owner, and otherwise itself.
  EntityRef principal() const { return kind->max_hp == 0 && owner.id != 0 ? owner : ref(); }
  bool dead() const { return kind->max_hp > 0 && hp <= 0; }
  /// Whether others run into it now.
  bool blocks() const { return kind->solid && present && !passable && !dead(); }
  /// What another body must overlap to touch it. Nothing overlaps a solid, so that is a little
  /// more.
  Box TouchBox(Vec2 feet) const {
    return body.shape.Moved(feet).Grown(kind->solid ? kTouchMargin : Vec2{});
  }

  /// The most hp that it can have now.
  int32_t max_hp() const { return kind->hp_formula ? WorkOutMaxHp() : kind->max_hp; }
  /// Changes hp, within its range, and returns by how much. Fractions add up over calls.
  int32_t AddHp(double amount);
  void AddScore(double amount);

  /// A parameter by name, for C++. Get gives 0 and Set does nothing if the kind has none.
  double Get(std::string_view parameter) const;
  void Set(std::string_view parameter, double value);

  /// One of its kind's parameters, of any type. One that eases gives what it is set to, and goes
  /// there at once.
  Value Read(const Parameter& parameter) const;
  void Write(const Parameter& parameter, const Value& value);

  /// One of its parts, to replace or copy whole.
  template <typename Part>
  Part& part() {
    return *this;
  }

 private:
  int32_t WorkOutMaxHp() const;
};

/// Whether an entity belongs to a group, even if it is dead or is the one that asks. The asker is
/// on `team`.
inline bool IsMember(Who group, uint8_t team, const Entity& entity) {
  using enum Who::Type;
  if (group.names_kinds()) return entity.kind->Is(group);
  if (group.type == kPlayers) return entity.player != kNoPlayer;
  // The other groups are of those who can take a side: not pickups, projectiles or areas.
  if (entity.kind->max_hp == 0 && entity.player == kNoPlayer) return false;
  if (group.type == kTeam) return entity.team == group.index;
  if (group.type == kAllies) return entity.team == team;
  return group.type == kEveryone || entity.team != team;
}

/// One running match, as an action or a sense sees it. It cannot be stepped from here.
class Room : public CharacterContext {
 public:
  /// How many entities actions can make in one step.
  static constexpr size_t kMostSpawnsPerStep = 256;

  using CharacterContext::CharacterContext;

  virtual const Game& game() const = 0;
  virtual const Map& map() const = 0;
  /// Goes up with each change of map and each reload. Slots then mean something else.
  virtual uint32_t scene() const = 0;

  /// By id, with the seats that are empty.
  virtual std::span<const Player> players() const = 0;
  virtual const Player& player(PlayerId id) const = 0;
  virtual const std::string& NameOf(PlayerId id) const = 0;
  /// What its player has sent in this step or, for the room's own entity, what anybody has.
  virtual std::optional<double> ArgumentOf(const Entity& entity, const CommandName& name) const = 0;

  /// By slot, with those that are no longer present. References last until the end of a step.
  virtual std::span<const Entity> entities() const = 0;
  /// The slots of the entities that are present, in order.
  virtual std::span<const uint32_t> present() const = 0;
  virtual Entity& At(uint32_t slot) = 0;
  /// Null if it has gone, as all but the room's own have after a change of map.
  virtual Entity* Find(EntityRef ref) = 0;
  /// For a `who` that is not a group.
  virtual Entity* Find(Entity& self, Who who) = 0;
  /// The room's own entity; null if the game has none, or before the first step.
  virtual Entity* own() = 0;
  virtual int CountOf(size_t kind) const = 0;
  /// Visits each living member of `self`'s group whose feet are in `area`.
  virtual void ForEachAt(const Entity& self, Who group, const Box& area,
                         const std::function<void(Entity&)>& visit) = 0;

  /// Makes an entity at the end of this step, or between steps at the end of the next. False if
  /// that would pass a limit.
  bool Add(const Spawn& spawn, Vec2 velocity = {}, EntityRef owner = {}) {
    return QueueSpawn(spawn, velocity, owner);
  }
  /// Removes an entity at the end of the step. A player's character stays.
  virtual void Remove(Entity& entity) = 0;
  /// At the end of this step or soon after, an entity of another kind takes its place and its
  /// player.
  virtual void Become(Entity& entity, const Kind& kind) = 0;
  /// Moves an entity and stops it. Clients draw no streak, and hits do not rewind past it.
  virtual void Teleport(Entity& entity, Vec2 feet) = 0;
  virtual void SetTeam(Entity& entity, uint8_t team) = 0;

  /// At the end of this step, moves the players to a map, which begins anew. Without `keep`, so do
  /// they.
  virtual void Travel(const Entrance& to, bool keep) = 0;
  /// False if there have been too many lately.
  virtual bool Announce(std::string text) = 0;
  /// Sends one player a message or, with no name, an announcement. False if there have been too
  /// many lately.
  virtual bool Send(PlayerId to, std::string name, Value value) = 0;
  /// A locked room takes no new players.
  virtual bool locked() const = 0;
  virtual void set_locked(bool locked) = 0;

 private:
  virtual bool QueueSpawn(const Spawn& spawn, Vec2 velocity, EntityRef owner) = 0;
};

inline Room& Entity::room() const { return static_cast<Room&>(context()); }

}  // namespace statecraft
