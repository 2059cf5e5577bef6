#include "server/admin/room_views.h"

#include <nlohmann/json.hpp>

#include <cmath>

#include "server/admin/ask.h"
#include "shared/machine/timeline.h"
#include "shared/platform/host_names.h"

namespace statecraft {
namespace {

using nlohmann::json;

constexpr size_t kMostEntities = 4096;
constexpr size_t kMostSolids = 50'000;

// `look(HostedRoom&)` gives an optional.
template <typename Look>
auto AskRoom(Host& server, uint64_t id, Look look) {
  using Answer = std::invoke_result_t<Look, HostedRoom&>;
  const std::optional<RoomListing> listing = server.directory.Find(id);
  if (!listing) return Answer();
  std::packaged_task<Answer(HostedRoom*)> task(
      [look](HostedRoom* room) { return room != nullptr ? look(*room) : Answer(); });
  std::future<Answer> answer = task.get_future();
  server.mailboxes[listing->worker].Post(
      [id, task = std::move(task)](Shard& shard, Time /*now*/) mutable {
        HostedRoom* room = shard.FindRoom(id);
        if (room == nullptr) return task(nullptr);
        room->BetweenSteps([room, task = std::move(task)] mutable { task(room); });
      });
  return Await(std::move(answer));
}

double Rounded(double number) { return std::round(number * 100) / 100; }

// It keeps the game alive, for what points into it.
struct Setting {
  explicit Setting(HostedRoom& hosted)
      : game(hosted.game_version()->game),
        map(&hosted.room().map()),
        scene(hosted.room().scene()),
        step(hosted.room().step()) {}

  std::shared_ptr<const Game> game;
  const Map* map;
  uint32_t scene;
  uint32_t step;
};

struct RoomCopy {
  struct Person {
    std::string name;
    std::string player_id;
    Ip address;
    uint32_t entity;
    uint32_t delay_steps;
    bool spectator;
    bool away;
  };
  struct Body {
    uint32_t id;
    const Kind* kind;
    const State* state;
    Box box;
    int32_t hp;
    uint8_t team;
  };

  Setting setting;
  std::vector<Person> members;
  std::vector<Body> bodies;
  size_t entities = 0;
};

std::optional<RoomCopy> CopyRoom(HostedRoom& hosted) {
  hosted.WatchTransitions();
  const Simulation& room = hosted.room();
  RoomCopy copy{Setting(hosted), {}, {}, room.present().size()};
  for (const auto& member : hosted.members()) {
    copy.members.push_back(
        {member->name, member->seat.player_id, member->connection().address(),
         member->player != kNoPlayer ? room.player(member->player).character.id : 0,
         member->session.stream.pacer().delay_steps(), member->seat.spectator, member->away});
  }
  for (const uint32_t slot : room.present()) {
    const Entity& it = room.entities()[slot];
    if (copy.bodies.size() < kMostEntities || it.player != kNoPlayer)
      copy.bodies.push_back({it.id, it.kind, &StateIn(it, 0), it.body.Bounds(), it.hp, it.team});
  }
  return copy;
}

json Describe(const TreeNode& node, const Entity& entity) {
  json children = json::array();
  for (const TreeNode& child : node.children) children.push_back(Describe(child, entity));
  return {
      {"label", node.label}, {"running", entity.values[node.memory] != 0}, {"children", children}};
}

json DescribeLayer(const Entity& entity, size_t layer) {
  const Machine& machine = entity.behaviour->layers[layer];
  const Playback& playback = entity.layers[layer].playback;
  json states = json::array();
  for (const State& state : machine.states) {
    json it = {{"name", state.name},
               {"path", state.path},
               {"active", state.Holds(playback.state)},
               {"initial", state.initial},
               {"parent", nullptr}};
    if (state.lineage.size() > 1) it["parent"] = state.lineage.end()[-2];
    if (state.tree != nullptr) it["tree"] = Describe(*state.tree, entity);
    states.push_back(std::move(it));
  }
  json transitions = json::array();
  for (const Transition& it : entity.behaviour->transitions) {
    if (it.layer == layer)
      transitions.push_back(
          {{"from", it.from ? json(*it.from) : json()}, {"to", it.to}, {"label", it.label}});
  }
  return {{"name", machine.name},    {"state", machine.states[playback.state].path},
          {"since", playback.since}, {"initial", machine.initial},
          {"states", states},        {"transitions", transitions}};
}

json ValueOf(const Parameter& parameter, const Entity& entity, uint32_t step) {
  if (parameter.is_content()) return ToText(entity.Read(parameter));
  const double value = entity.values[parameter.slot];
  if (parameter.type == Parameter::Type::kCooldown)
    return Rounded(std::max(value - step, 0.0) / kStepsPerSecond);
  return parameter.type == Parameter::Type::kBool || parameter.type == Parameter::Type::kTrigger
             ? json(value != 0)
             : json(value);
}

}  // namespace

json ViewRooms(Host& server) {
  json rooms = json::array();
  for (const RoomListing& it : server.directory.List(true)) {
    rooms.push_back({{"id", it.id},
                     {"name", it.name},
                     {"players", it.players},
                     {"spectators", it.spectators},
                     {"seats", it.seats},
                     {"private", it.is_private},
                     {"locked", it.locked},
                     {"state", it.state},
                     {"worker", it.worker},
                     {"load", std::round(it.load * 1e4) / 1e4},
                     {"slowed", it.slowed}});
  }
  return rooms;
}

json ViewRoom(Host& server, uint64_t room) {
  const std::optional<RoomCopy> copy = AskRoom(server, room, CopyRoom);
  if (!copy) return {};
  json players = json::array();
  for (const RoomCopy::Person& it : copy->members) {
    players.push_back({{"name", it.name},
                       {"id", it.player_id},
                       {"address", ToString(it.address)},
                       {"entity", it.entity},
                       {"round_trip_ms", it.delay_steps * 1000 / kStepsPerSecond},
                       {"spectator", it.spectator},
                       {"away", it.away}});
  }
  json entities = json::array();
  for (const RoomCopy::Body& it : copy->bodies) {
    entities.push_back({{"id", it.id},
                        {"kind", it.kind->name},
                        {"state", it.state->name},
                        {"hp", it.hp},
                        {"team", it.team},
                        {"box",
                         {Rounded(it.box.low.x), Rounded(it.box.low.y), Rounded(it.box.high.x),
                          Rounded(it.box.high.y)}}});
  }
  const Setting& setting = copy->setting;
  return {{"step", setting.step},           {"scene", setting.scene},
          {"map", setting.map->name},       {"players", std::move(players)},
          {"entity_count", copy->entities}, {"entities", std::move(entities)}};
}

json ViewMap(Host& server, uint64_t room) {
  const auto setting =
      AskRoom(server, room, [](HostedRoom& hosted) { return std::optional(Setting(hosted)); });
  if (!setting) return {};
  json solids = json::array();
  for (const Solid& solid : setting->map->level->inner_solids()) {
    json corners = json::array();
    for (const Vec2 corner : solid.outline)
      corners.push_back({Rounded(corner.x), Rounded(corner.y)});
    if (solids.size() < kMostSolids) solids.push_back(std::move(corners));
  }
  return {{"name", setting->map->name},
          {"scene", setting->scene},
          {"width", setting->map->size.x},
          {"height", setting->map->size.y},
          {"solids", std::move(solids)}};
}

json ViewEntity(Host& server, uint64_t room, uint32_t entity) {
  using Copy = std::tuple<Setting, Entity, std::deque<TransitionLog::Entry>>;
  const auto copy = AskRoom(server, room, [entity](HostedRoom& hosted) -> std::optional<Copy> {
    for (const uint32_t slot : hosted.room().present()) {
      if (const Entity& it = hosted.room().entities()[slot]; it.id == entity)
        return Copy(Setting(hosted), it, hosted.WatchTransitions().Of(entity));
    }
    return std::nullopt;
  });
  if (!copy) return {};
  const auto& [setting, it, entries] = *copy;
  json view = {{"id", it.id},
               {"kind", it.kind->name},
               {"step", setting.step},
               {"hp", it.hp},
               {"max_hp", it.max_hp()},
               {"score", it.score},
               {"team", setting.game->teams[it.team]},
               {"x", Rounded(it.body.feet.x)},
               {"y", Rounded(it.body.feet.y)},
               {"parameters", json::object()},
               {"transitions", json::array()}};
  for (const Parameter& parameter : it.behaviour->parameters)
    view["parameters"][parameter.name] = ValueOf(parameter, it, setting.step);
  for (size_t layer = 0; layer < it.behaviour->layers.size(); ++layer)
    view["layers"].push_back(DescribeLayer(it, layer));
  for (const TransitionLog::Entry& entry : entries)
    view["transitions"].push_back(
        {{"step", entry.step}, {"layer", entry.layer}, {"state", entry.state}, {"why", entry.why}});
  return view;
}

}  // namespace statecraft
