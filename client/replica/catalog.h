#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/base/geometry.h"
#include "shared/base/offers.h"
#include "shared/motion/animation.h"
#include "shared/transport/keys.h"

namespace statecraft {

/// A server's manifest, checked, so that every index in it is in range and every name is plain
/// text. proto/manifest.proto says what the fields mean.
struct Catalog {
  struct Clip {
    std::string name;
    int32_t hash = 0;
    std::vector<uint32_t> frame_ms;
    /// Of a tag that is reversed, turns or repeats: which of its frames each of those is, and for
    /// each of its own frames, the first of those that shows it. Otherwise both are empty.
    std::vector<uint32_t> tag_frames;
    std::vector<uint32_t> first_shown;
  };

  struct State {
    std::string name;
    std::string path;
    int32_t hash = 0;
    uint16_t animation = 0;
    float speed = 1;
  };

  struct Layer {
    std::string name;
    std::vector<State> states;
  };

  struct Value {
    enum class Type : uint8_t { kInt, kFloat, kBool, kCooldown };

    std::string name;
    Type type = Type::kInt;
    double initial = 0;
    float ease = 0;
  };

  /// A shared parameter that holds text or a table. The bulletin has the values.
  struct Content {
    std::string name;
    Show show = Show::kNothing;
    std::string command;
  };

  struct Asset {
    Key hash{};
    uint32_t size = 0;
  };

  struct Kind {
    std::string name;
    Vec2 size;
    int32_t max_hp = 0;
    Gravity gravity;
    bool turns = false;
    bool solid = false;
    bool is_room = false;
    std::vector<Clip> clips;
    std::vector<Animation> animations;
    std::vector<Layer> layers;
    std::vector<Value> values;
    /// Whether its entities have more values than those: kBodyValueNames.
    bool reshapes = false;
    std::vector<std::string> events;
    /// By the name of a state or an event: an index into Catalog::sounds.
    std::map<std::string, uint32_t> cues;
    std::vector<Content> contents;
    /// If not 0, the index of the value that takes the place of `max_hp`.
    uint32_t max_hp_value = 0;
  };

  struct Command {
    enum class Takes : uint8_t { kNothing, kChoice, kInt, kFloat, kBool, kText };
    std::string name;
    Takes takes = Takes::kNothing;
    std::vector<std::string> choices;
    double least = 0;
    double most = 0;
  };

  std::string game;
  std::string map;
  bool top_down = false;
  Vec2 map_size;
  std::vector<std::string> buttons;
  std::vector<std::string> teams;
  std::vector<Kind> kinds;
  std::vector<Command> commands;
  bool uses_aim = false;
  bool uses_clicks = false;
  /// By button.
  std::vector<std::vector<std::string>> bindings;
  /// The scenery, and then each image.
  std::vector<Asset> assets;
  size_t images = 0;
  std::vector<Asset> sounds;
  /// For predicting, if the game asks for that. Not yet checked.
  std::string rules;

  /// Throws std::runtime_error, naming the part that is wrong.
  static Catalog Decode(std::string_view manifest);
};

}  // namespace statecraft
