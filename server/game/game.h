#pragma once

// A game, checked and compiled. It is read-only, and shared by every room on every thread.

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/content/images.h"
#include "server/content/sheet.h"
#include "server/game/scripts.h"
#include "server/game/who.h"
#include "server/physics/loose_bodies.h"
#include "shared/character/input.h"
#include "shared/expression_compiler/group_query.h"
#include "shared/machine/behaviour.h"

namespace statecraft {

inline constexpr size_t kMostTeams = 16;
inline constexpr size_t kMostCircles = 8;
inline constexpr uint32_t kLongestRewindSteps = 36;

/// A range in which an entity notices others, from feet to feet.
struct Circle {
  Expression radius;
  /// Once somebody is inside, the circle is this much wider.
  float margin = 0;
  Who who{Who::Type::kEnemies};
  /// Whether they must be on its own team, or must not.
  std::optional<bool> allied;
  bool needs_sight = false;
  /// Whether the nearest one inside can become the target.
  bool gives_target = true;
  std::string name;
};

/// A sound that clients play on a state or an event.
struct Cue {
  std::string name;
  std::filesystem::path file;
  Place place;
  /// Into Images::sounds, if the file could be read.
  std::optional<size_t> sound;
};

/// What clients get of a kind that they predict.
struct Prediction {
  /// Its machines, without what is the server's. Nothing if it cannot be predicted after all.
  std::optional<Node> machines;
  /// The values that its owner is told, and the senses.
  std::vector<Slot> slots;
  std::vector<Expression::Mention> told;
  /// For `check`: what is left to the server, where, and why.
  std::vector<std::string> notes;
};

inline int32_t ToMaxHp(double worked_out) {
  return static_cast<int32_t>(std::clamp(std::round(worked_out), 1.0, 1e9));
}

struct Kind : CharacterDefinition {
  /// 0 for a kind that cannot be hurt. With `hp_formula`, it is what that gives at first.
  int32_t max_hp = 0;
  uint16_t index = 0;
  /// Works out the most hp from its parameters, and the slot in which clients are told that.
  std::unique_ptr<const std::pair<Expression, Slot>> hp_formula;
  std::vector<Circle> circles;
  /// The numbers that clients are told, and the contents, by Behaviour::parameters index.
  std::vector<uint16_t> shared;
  std::vector<uint16_t> shared_contents;
  Behaviour behaviour;

  std::string name;
  /// The abstract kinds that it extends, as indices into Game::families.
  std::vector<uint16_t> families;
  /// Whether `who` names it, or a family of it.
  bool Is(Who who) const {
    if (who.type == Who::Type::kKind) return who.index == index;
    return who.type == Who::Type::kFamily && std::ranges::contains(families, who.index);
  }
  Vec2 size;
  /// None to take the team of whoever spawns it.
  std::optional<uint8_t> team;
  /// Whether others run into it. Of characters, only those that are solid too.
  bool solid = false;
  bool one_way = false;
  /// The most that it pushes loose bodies with, in newtons.
  float strength = 0;
  Material material;
  bool needs_paths = false;
  /// Whether it can chase, and then keeps clear of others who do.
  bool spreads = false;
  /// Whether its states change its body, or freeze anybody's.
  bool changes_body = false;
  /// What its machines use, which clients adapt to.
  bool uses_probes = false;
  bool uses_aim = false;
  bool uses_clicks = false;

  /// Of a kind that takes input, in a game that asks for it.
  std::optional<Prediction> prediction;

  /// Null unless the game has scripts, or is loaded for its tests.
  const KindScripts* scripts = nullptr;

  std::vector<Cue> cues;
  Sheet sheet;
  /// The sheet's scale, and the point of its canvas that is at the feet; none for the bottom
  /// middle.
  float pixels_per_metre = 16;
  std::optional<Vec2> pivot;
  /// A rectangle of one of the sheet's frames, in metres from the feet, as it is drawn unmirrored.
  Box CanvasToFeet(const SheetFrame& frame, const PixelRect& rect) const {
    const Vec2 canvas{static_cast<float>(frame.canvas_width),
                      static_cast<float>(frame.canvas_height)};
    // From above, the art stands on the near edge of the body's box.
    const Vec2 feet = pivot.value_or(
        Vec2{canvas.x / 2, canvas.y - (mover.top_down ? size.y / 2 * pixels_per_metre : 0)});
    const Vec2 low{static_cast<float>(rect.x) - feet.x,
                   feet.y - static_cast<float>(rect.y + rect.height)};
    const Vec2 extent{static_cast<float>(rect.width), static_cast<float>(rect.height)};
    return {low * (1 / pixels_per_metre), (low + extent) * (1 / pixels_per_metre)};
  }
  /// It is the room's own machine, which has no body and which every client sees.
  bool is_room = false;
  /// It travels to wherever its map object says.
  bool is_door = false;
  /// It teleports to its map object's `destination`.
  bool is_portal = false;
};

/// Points to go through, from where the entity began.
struct Waypoints {
  std::vector<Vec2> points;
  /// It goes round, and not there and back.
  bool closed = false;
};

/// A way onto a map.
struct Entrance {
  size_t map = 0;
  /// Into Map::places. With none, the map's starts.
  std::optional<size_t> place;
};

/// What to make, and where.
struct Spawn {
  const Kind* kind = nullptr;
  Vec2 feet;
  Vec2 heading{1, 0};
  /// Zero for the kind's own.
  Vec2 size;
  std::optional<uint8_t> team;
  /// Where a teleport leads.
  std::optional<Vec2> destination;
  std::vector<std::pair<const Parameter*, Value>> overrides;
  std::shared_ptr<const Waypoints> waypoints;
  /// Where a door leads.
  std::optional<Entrance> exit;
};

struct Map {
  std::string name;
  std::shared_ptr<const TileMap> source;
  /// Its objects that stand for entities, and so are not drawn as scenery.
  std::set<const MapObject*> spawning_objects;
  Vec2 size;
  std::unique_ptr<const Level> level;
  /// Null if the game has no loose bodies.
  std::unique_ptr<const SolidIndex> solid_index;
  std::vector<Spawn> spawns;
  /// Where players begin. Never empty.
  std::vector<Spawn> starts;
  /// The feet of the objects with each of the names in Game::places.
  std::vector<std::vector<Vec2>> places;
  /// For each of the source's tiles, the value of each property that it has. A property is an
  /// index into the names of the sort "tile property".
  std::vector<std::vector<std::pair<uint32_t, double>>> tile_values;
};

/// A message that players can send.
struct CommandType {
  enum class Takes : uint8_t { kNothing, kChoice, kInt, kFloat, kBool, kText };

  std::string name;
  Takes takes = Takes::kNothing;
  std::vector<std::string> choices;
  Range range;
  /// About the sender's character. While it is false, the command is refused with `refusal`.
  std::optional<Expression> when;
  std::string refusal;
};

/// What a name of the sort "command" stands for.
struct CommandName {
  size_t command = 0;
  /// Nothing for any.
  std::optional<size_t> choice;
};

struct Game {
  std::string name;
  bool top_down = false;
  float gravity = 0;
  float dead_zone = 0;
  /// The usual scale of sheets.
  float pixels_per_metre = 0;
  uint32_t room_size = 0;
  uint32_t spectators = 0;
  /// How many entities that actions have made a room can hold.
  uint32_t spawn_limit = 0;
  uint32_t rewind_steps = 0;
  /// How far a client sees, across and up or down. None for the whole room.
  std::optional<Vec2> view;
  /// Whether a client is told only of the enemies that its team can see.
  bool fog = false;
  /// Whether clients may predict their own characters.
  bool predict = false;
  /// Whether any kind changes or freezes one.
  bool changes_bodies = false;
  /// Whether any kind has a formula for its hp; shares contents; shares them with everyone.
  bool varies_hp = false;
  bool shares_contents = false;
  bool publishes_contents = false;
  std::shared_ptr<const Scripts> scripts;
  std::vector<Button> buttons;
  std::vector<std::string> teams;
  /// The teams that joining players are shared among; empty for their kind's.
  std::vector<uint8_t> player_teams;
  std::deque<Kind> kinds;
  /// The abstract kinds that others extend.
  std::vector<std::string> families;
  Who Group(size_t index) const { return WhoNames{teams.size(), kinds.size()}.Group(index); }
  const Kind* player = nullptr;
  /// Null if the room has no machine.
  const Kind* room = nullptr;
  SharedNames shared_names;
  std::vector<CommandType> commands;
  std::vector<CommandName> command_names;
  /// Whether any kind has a saved parameter.
  bool saves = false;
  /// How long a room waits for its players to load another map.
  uint32_t load_steps = 0;
  /// Rooms begin on the first.
  std::vector<Map> maps;
  /// The names that any map gives its objects.
  std::vector<std::string> places;
  Images images;
};

}  // namespace statecraft
