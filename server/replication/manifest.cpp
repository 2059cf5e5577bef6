#include "server/replication/manifest.h"

#include <zlib.h>

#include <algorithm>
#include <functional>

#include "proto/manifest.pb.h"
#include "server/replication/rules.h"
#include "shared/protocol/records.h"
#include "shared/transport/keys.h"

namespace statecraft {
namespace {

int32_t UnityHash(const std::string& name) {
  return static_cast<int32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()));
}

void Describe(const Animation& animation, wire::Animation& out) {
  out.set_loop(animation.loop);
  out.set_ease(animation.ease);
  for (const Animation::Point& point : animation.points) {
    wire::Animation::Point& it = *out.add_points();
    it.set_at(point.at);
    it.set_length_ms(point.length_ms);
    it.mutable_clips()->Add(point.clips.begin(), point.clips.end());
    it.set_mirrored(point.mirrored);
  }
}

void Describe(const Machine& machine, wire::Layer& out) {
  out.set_name(machine.name);
  for (const State& state : machine.states) {
    wire::State& it = *out.add_states();
    it.set_name(state.name);
    it.set_path(state.path);
    it.set_hash(UnityHash(state.name));
    it.set_animation(state.variants[0].animation);
    it.set_speed(UsualSpeed(state));
  }
}

void DescribeValues(const Kind& kind, wire::Kind& out) {
  const auto add = [&](const std::string& name, wire::Value::Type type, double initial,
                       float ease) {
    wire::Value& it = *out.add_values();
    it.set_name(name);
    it.set_type(type);
    it.set_initial(initial);
    it.set_ease(ease);
  };
  add("hp", wire::Value::INT, kind.max_hp, 0);
  add("score", wire::Value::INT, 0, 0);
  add("team", wire::Value::INT, kind.team.value_or(0), 0);
  // In the order of Parameter::Type. A trigger is never shared.
  constexpr std::array kTypes = {wire::Value::BOOL, wire::Value::INT, wire::Value::FLOAT,
                                 wire::Value::BOOL, wire::Value::COOLDOWN};
  for (const uint16_t index : kind.shared) {
    const Parameter& parameter = kind.behaviour.parameters[index];
    if (kind.hp_formula && kind.hp_formula->second == parameter.slot)
      out.set_max_hp_value(out.values_size());
    add(parameter.name, kTypes[static_cast<size_t>(parameter.type)],
        kind.behaviour.initial_values[parameter.slot], parameter.ease);
  }
  for (const uint16_t index : kind.shared_contents) {
    const Parameter& parameter = kind.behaviour.parameters[index];
    wire::ContentType& it = *out.add_contents();
    it.set_name(parameter.name);
    it.set_show(static_cast<wire::ContentType::Show>(parameter.show));
    it.set_command(parameter.command);
  }
  if (!kind.reshapes) return;
  for (const char* name : kBodyValueNames) add(name, wire::Value::FLOAT, 0, 0);
}

void Describe(const Kind& kind, wire::Kind& out) {
  const Behaviour& behaviour = kind.behaviour;
  out.set_name(kind.name);
  out.set_width(kind.size.x);
  out.set_height(kind.size.y);
  out.set_turns(kind.mover.loose());
  out.set_solid(kind.solid);
  out.set_is_room(kind.is_room);
  out.set_max_hp(kind.max_hp);
  out.set_gravity(GravityOf(kind).strength);
  for (const Clip& clip : behaviour.clips) {
    wire::Clip& it = *out.add_clips();
    it.set_name(clip.name);
    it.set_hash(UnityHash(clip.name));
    it.mutable_frame_ms()->Add(clip.frame_ms.begin(), clip.frame_ms.end());
    if (std::ranges::adjacent_find(clip.frames, std::greater_equal()) == clip.frames.end())
      continue;
    const uint32_t first = std::ranges::min(clip.frames);
    for (const uint32_t frame : clip.frames) it.add_tag_frames(frame - first);
  }
  for (const Animation& animation : behaviour.animations)
    Describe(animation, *out.add_animations());
  for (const Machine& machine : behaviour.layers) Describe(machine, *out.add_layers());
  for (const std::string& event : behaviour.events) out.add_events(event);
  for (const Cue& cue : kind.cues) {
    if (!cue.sound) continue;
    wire::Cue& it = *out.add_cues();
    it.set_name(cue.name);
    it.set_sound(*cue.sound);
  }
  DescribeValues(kind, out);
}

}  // namespace

void Describe(const CommandType& command, wire::CommandType& out) {
  out.set_name(command.name);
  out.set_takes(static_cast<wire::CommandType::Takes>(command.takes));
  for (const std::string& choice : command.choices) out.add_choices(choice);
  out.set_least(command.range.least);
  out.set_most(command.range.most);
}

Gravity GravityOf(const Kind& kind) {
  return {static_cast<int32_t>(kind.mover.gravity * Segment::kSpeedUnits), kind.mover.top_down};
}

float UsualSpeed(const State& state) {
  const Expression& speed = state.variants[0].speed;
  return speed.is_constant() ? static_cast<float>(speed.constant()) : 1;
}

std::string EncodeManifest(const Game& game, const Map& map, std::span<const AssetNote> assets) {
  wire::Manifest manifest;
  manifest.set_game(game.name);
  manifest.set_map(map.name);
  manifest.set_rules(EncodeRules(game, map));
  for (const CommandType& command : game.commands) Describe(command, *manifest.add_commands());
  manifest.set_top_down(game.top_down);
  manifest.set_width(map.size.x);
  manifest.set_height(map.size.y);
  manifest.set_uses_aim(std::ranges::any_of(game.kinds, &Kind::uses_aim));
  manifest.set_uses_clicks(std::ranges::any_of(game.kinds, &Kind::uses_clicks));
  for (const Button& button : game.buttons) {
    wire::Button& it = *manifest.add_buttons();
    it.set_name(button.name);
    for (const std::string& binding : button.bindings) it.add_bindings(binding);
  }
  for (const AssetNote& asset : assets) {
    const bool is_image = manifest.images_size() < std::ssize(game.images.all());
    wire::Asset& it = !manifest.has_scenery() ? *manifest.mutable_scenery()
                      : is_image              ? *manifest.add_images()
                                              : *manifest.add_sounds();
    it.set_hash(std::string(AsText(asset.hash)));
    it.set_size(asset.size);
  }
  for (const std::string& team : game.teams) manifest.add_teams(team);
  for (const Kind& kind : game.kinds) Describe(kind, *manifest.add_kinds());
  return manifest.SerializeAsString();
}

}  // namespace statecraft
