#include "client/web/bridge/describe.h"

#include "shared/base/text.h"

namespace statecraft {

namespace {

template <typename Enum>
std::string NameOf(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[std::to_underlying(value)];
}

Js PointOf(Vec2 point) { return ObjectOf({{"x", point.x}, {"y", point.y}}); }

Js KindOf(const Catalog::Kind& kind) {
  const auto state = [](const Catalog::State& it) {
    return ObjectOf({{"name", it.name}, {"path", it.path}});
  };
  const auto layer = [&](const Catalog::Layer& it) {
    return ObjectOf({{"name", it.name}, {"states", ArrayOf(it.states, state)}});
  };
  const auto clip = [](const Catalog::Clip& it) {
    return ObjectOf({{"name", it.name}, {"frameMs", ArrayOf(it.frame_ms)}});
  };
  return ObjectOf({{"name", kind.name},
                   {"size", PointOf(kind.size)},
                   {"maxHp", kind.max_hp},
                   {"clips", ArrayOf(kind.clips, clip)},
                   {"layers", ArrayOf(kind.layers, layer)},
                   {"values", ArrayOf(NamesOf(kind.values))},
                   {"events", ArrayOf(kind.events)}});
}

Js CommandOf(const Catalog& catalog, const Catalog::Command& it) {
  return ObjectOf(
      {{"name", it.name},
       {"takes", NameOf(it.takes, {"nothing", "choice", "int", "float", "bool", "text"})},
       {"byMenu", IsSentByMenu(catalog, it)},
       {"choices", ArrayOf(it.choices)},
       {"least", it.least},
       {"most", it.most}});
}

Js MenuOf(const Menu& menu) {
  const auto offer = [](const Offer& it) {
    return ObjectOf({{"text", it.text}, {"id", it.id}, {"detail", it.detail}});
  };
  return ObjectOf({{"type", std::string(menu.type == Show::kDialogue ? "dialogue" : "inventory")},
                   {"title", menu.title},
                   {"text", menu.text},
                   {"command", menu.command},
                   {"offers", ArrayOf(menu.offers, offer)}});
}

}  // namespace

Js Describe(const Catalog& catalog) {
  return ObjectOf({{"game", catalog.game},
                   {"map", catalog.map},
                   {"topDown", catalog.top_down},
                   {"mapSize", PointOf(catalog.map_size)},
                   {"buttons", ArrayOf(catalog.buttons)},
                   {"teams", ArrayOf(catalog.teams)},
                   {"kinds", ArrayOf(catalog.kinds, KindOf)},
                   {"commands", ArrayOf(catalog.commands,
                                        [&](const auto& it) { return CommandOf(catalog, it); })},
                   {"usesAim", catalog.uses_aim},
                   {"usesClicks", catalog.uses_clicks},
                   {"images", catalog.images},
                   {"sounds", catalog.sounds.size()}});
}

Js Describe(const Scenery& scenery) {
  const auto outline = [](const Scenery::Outline& it) {
    return ObjectOf({{"type", NameOf(it.type, {"wall", "oneWay", "ladder", "low"})},
                     {"corners", ArrayOf(it.corners, PointOf)}});
  };
  return ObjectOf({{"background", scenery.background},
                   {"pixelsPerMetre", scenery.pixels_per_metre},
                   {"solids", ArrayOf(scenery.solids, outline)}});
}

Js Describe(const Panels& panels) {
  const auto gauge = [](const Gauge& it) {
    return ObjectOf({{"text", it.text},
                     {"type", NameOf(it.type, {"text", "health", "cooling", "ready"})},
                     {"share", it.share}});
  };
  const auto row = [](const ScoreRow& it) {
    return ObjectOf({{"name", it.name}, {"score", it.score}, {"team", it.team}, {"own", it.own}});
  };
  return ObjectOf({{"character", panels.character ? Js(*panels.character) : Js::undefined()},
                   {"gauges", ArrayOf(panels.gauges, gauge)},
                   {"scores", ArrayOf(panels.scores, row)},
                   {"roomStates", ArrayOf(panels.room_states)},
                   {"roomValues", ArrayOf(panels.room_values)},
                   {"playhead", panels.playhead},
                   {"showsCommands", panels.shows_commands},
                   {"notice", panels.notice},
                   {"menus", ArrayOf(panels.menus, MenuOf)}});
}

Js Describe(const LinkGraphs& graphs) {
  return ObjectOf({{"roundTripMs", ArrayOf(graphs.round_trip_ms)},
                   {"lossPercent", ArrayOf(graphs.loss_percent)},
                   {"downKb", ArrayOf(graphs.down_kb)},
                   {"upKb", ArrayOf(graphs.up_kb)}});
}

Js Describe(const Ending& ending) {
  return ObjectOf({{"reason", NameOf(ending.reason, {"left", "unreachable", "wrongVersion",
                                                     "wrongKey", "full", "refused", "serverStopped",
                                                     "timedOut", "kicked", "badServer"})},
                   {"message", ending.message}});
}

Js Describe(const ChatLine& line) {
  return ObjectOf({{"name", line.name}, {"text", line.text}, {"announcement", line.announcement}});
}

Js Describe(const RosterMember& member) {
  return ObjectOf({{"name", member.name},
                   {"entity", member.entity},
                   {"spectator", member.spectator},
                   {"away", member.away}});
}

Js Describe(const ListedRoom& room) {
  return ObjectOf({{"name", room.name},
                   {"players", room.players},
                   {"seats", room.seats},
                   {"locked", room.locked},
                   {"state", room.state}});
}

Js Describe(const SceneEvent& event, const Replica& replica) {
  Js at;
  if (const RemoteEntity* entity = event.kind->is_room ? nullptr : replica.Find(event.entity)) {
    const Position feet = BodyAt(*entity, event.step).feet;
    at = ObjectOf({{"x", feet[0]}, {"y", feet[1]}});
  }
  const auto cue = event.kind->cues.find(*event.name);
  const bool sounds = cue != event.kind->cues.end() && (event.type == Happening::Type::kEntered ||
                                                        event.type == Happening::Type::kEvent);
  return ObjectOf(
      {{"type", NameOf(event.type, {"appeared", "entered", "event", "removed", "outOfView"})},
       {"entity", event.entity},
       {"kind", event.kind->name},
       {"layer", event.layer},
       {"name", *event.name},
       {"value", event.value},
       {"sound", sounds ? Js(cue->second) : Js::undefined()},
       {"at", at}});
}

}  // namespace statecraft
