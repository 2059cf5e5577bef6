#include "client/replica/catalog.h"

#include <stdexcept>
#include <utility>

#include "proto/manifest.pb.h"
#include "shared/base/png.h"
#include "shared/base/text.h"
#include "shared/motion/input_frame.h"
#include "shared/protocol/records.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace {

void Require(bool holds, const char* part) {
  if (!holds) throw std::runtime_error(std::string("the server's manifest has a wrong ") + part);
}

float Within(double number, double least, double most, const char* part) {
  Require(number >= least && number <= most, part);
  return static_cast<float>(number);
}

float ReadEase(float ease) {
  return ease == 0 ? 0 : Within(ease, kSlowestEase, kFastestEase, "rate of easing");
}

template <typename List>
std::vector<std::string> ReadNames(const List& list) {
  std::vector<std::string> names;
  for (const std::string& name : list) names.push_back(Printable(name));
  return names;
}

Animation ReadAnimation(const wire::Animation& source, size_t clips) {
  Require(source.points_size() <= 64, "blend tree");
  Animation animation{.loop = source.loop(), .ease = ReadEase(source.ease())};
  for (const wire::Animation::Point& it : source.points()) {
    Animation::Point point{.at = Within(it.at(), -2e9, 2e9, "blend value"),
                           .length_ms = it.length_ms(),
                           .mirrored = static_cast<uint8_t>(it.mirrored())};
    Require(point.length_ms > 0 && std::cmp_equal(it.clips_size(), kFacings), "animation");
    Require(animation.points.empty() || animation.points.back().at < point.at, "blend tree");
    for (int facing = 0; facing < it.clips_size(); ++facing) {
      Require(it.clips(facing) < clips, "clip index");
      point.clips[facing] = it.clips(facing);
    }
    animation.points.push_back(point);
  }
  return animation;
}

Catalog::Layer ReadLayer(const wire::Layer& source, size_t animations) {
  Require(source.states_size() > 0, "layer");
  Catalog::Layer layer{Printable(source.name())};
  for (const wire::State& it : source.states()) {
    Require(it.animation() < animations, "animation index");
    layer.states.push_back({Printable(it.name()), Printable(it.path()), it.hash(),
                            static_cast<uint16_t>(it.animation()),
                            Within(it.speed(), 0, 2e15, "speed")});
  }
  return layer;
}

Catalog::Clip ReadClip(const wire::Clip& source) {
  Catalog::Clip clip{Printable(source.name()),
                     source.hash(),
                     {source.frame_ms().begin(), source.frame_ms().end()},
                     {source.tag_frames().begin(), source.tag_frames().end()}};
  Require(!clip.frame_ms.empty(), "clip");
  if (clip.tag_frames.empty()) return clip;
  const uint32_t last = std::ranges::max(clip.tag_frames);
  Require(clip.tag_frames.size() == clip.frame_ms.size() && last < clip.frame_ms.size(), "clip");
  clip.first_shown.resize(last + 1);
  for (size_t shown = clip.tag_frames.size(); shown-- > 0;)
    clip.first_shown[clip.tag_frames[shown]] = shown;
  return clip;
}

Catalog::Kind ReadKind(const wire::Kind& source, bool top_down, size_t sounds) {
  Require(source.layers_size() >= 1 && source.layers_size() <= static_cast<int>(kMostLayers),
          "number of layers");
  Require(source.values_size() >= kBuiltInValues && source.values_size() <= 256,
          "number of values");
  Require(source.clips_size() <= UINT16_MAX && source.animations_size() <= UINT16_MAX,
          "number of clips");
  Catalog::Kind kind{
      .name = Printable(source.name()),
      .size = {Within(source.width(), 0, 1e5, "size"), Within(source.height(), 0, 1e5, "size")},
      .max_hp = source.max_hp(),
      .gravity = {source.gravity(), top_down},
      .turns = source.turns(),
      .solid = source.solid(),
      .is_room = source.is_room(),
      .events = ReadNames(source.events())};
  for (const wire::Cue& it : source.cues()) {
    Require(it.sound() < sounds, "sound index");
    kind.cues[Printable(it.name())] = it.sound();
  }
  for (const wire::Clip& it : source.clips()) kind.clips.push_back(ReadClip(it));
  for (const wire::Animation& it : source.animations()) {
    kind.animations.push_back(ReadAnimation(it, kind.clips.size()));
  }
  for (const wire::Layer& it : source.layers())
    kind.layers.push_back(ReadLayer(it, kind.animations.size()));
  for (const wire::Value& it : source.values()) {
    Require(wire::Value::Type_IsValid(it.type()) && std::isfinite(it.initial()), "value");
    kind.values.push_back({Printable(it.name()), static_cast<Catalog::Value::Type>(it.type()),
                           it.initial(), ReadEase(it.ease())});
  }
  kind.reshapes = kind.values.size() >= kBuiltInValues + kBodyValueNames.size() &&
                  kind.values.back().name == kBodyValueNames.back();
  if (kind.reshapes) kind.values.resize(kind.values.size() - kBodyValueNames.size());
  kind.max_hp_value = source.max_hp_value();
  Require(kind.max_hp_value < kind.values.size() && source.contents_size() <= 256, "value");
  for (const wire::ContentType& it : source.contents()) {
    const Show show =
        wire::ContentType::Show_IsValid(it.show()) ? static_cast<Show>(it.show()) : Show::kNothing;
    kind.contents.push_back({Printable(it.name()), show, Printable(it.command())});
  }
  return kind;
}

Catalog::Command ReadCommand(const wire::CommandType& source) {
  const bool chooses = source.takes() == wire::CommandType::CHOICE;
  Require(wire::CommandType::Takes_IsValid(source.takes()) && source.choices_size() <= 64 &&
              chooses != source.choices().empty(),
          "command");
  Require(source.least() >= -2e9 && source.least() <= source.most() && source.most() <= 2e9,
          "command");
  return {Printable(source.name()), static_cast<Catalog::Command::Takes>(source.takes()),
          ReadNames(source.choices()), source.least(), source.most()};
}

std::vector<Catalog::Asset> ReadAssets(const wire::Manifest& source) {
  Require(source.images_size() + source.sounds_size() < static_cast<int>(kMostAssets),
          "number of images");
  std::vector<Catalog::Asset> assets;
  size_t bytes = 0;
  const auto add = [&](const wire::Asset& it) {
    Require(it.hash().size() == sizeof(Key), "hash");
    Require(it.size() <= kLargestAsset && (bytes += it.size()) <= kMostAssetBytes, "size of art");
    std::ranges::copy(AsBytes(it.hash()),
                      assets.emplace_back(Catalog::Asset{.size = it.size()}).hash.begin());
  };
  add(source.scenery());
  std::ranges::for_each(source.images(), add);
  std::ranges::for_each(source.sounds(), add);
  return assets;
}

}  // namespace

Catalog Catalog::Decode(std::string_view manifest) {
  wire::Manifest source;
  Require(Parse(AsBytes(manifest), source), "encoding");
  Require(source.kinds_size() <= 1024, "number of kinds");
  Require(source.buttons_size() <= static_cast<int>(kMostButtons), "number of buttons");
  Catalog catalog{.game = Printable(source.game()),
                  .map = Printable(source.map()),
                  .top_down = source.top_down(),
                  .map_size = {Within(source.width(), 1, 1e5, "map size"),
                               Within(source.height(), 1, 1e5, "map size")},
                  .teams = ReadNames(source.teams()),
                  .uses_aim = source.uses_aim(),
                  .uses_clicks = source.uses_clicks(),
                  .assets = ReadAssets(source),
                  .images = static_cast<size_t>(source.images_size())};
  catalog.sounds.assign(catalog.assets.end() - source.sounds_size(), catalog.assets.end());
  catalog.assets.resize(1 + catalog.images);
  catalog.rules = std::move(*source.mutable_rules());
  for (const wire::Button& button : source.buttons()) {
    catalog.buttons.push_back(Printable(button.name()));
    catalog.bindings.push_back(ReadNames(button.bindings()));
  }
  Require(source.commands_size() <= 64, "number of commands");
  for (const wire::CommandType& command : source.commands())
    catalog.commands.push_back(ReadCommand(command));
  for (const wire::Kind& kind : source.kinds())
    catalog.kinds.push_back(ReadKind(kind, catalog.top_down, catalog.sounds.size()));
  return catalog;
}

}  // namespace statecraft
