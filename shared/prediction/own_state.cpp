#include "shared/prediction/own_state.h"

#include <bit>

#include "shared/machine/timeline.h"

namespace statecraft {

namespace {

// Words are sent when they change, as varints. So each of these is coded to be steady and small.
class Packer {
 public:
  Packer(std::vector<uint32_t>& words, uint32_t now) : words_(words), now_(now) {}

  void Whole(uint32_t value) { words_.push_back(value); }
  // A round number has its zeros at the low end.
  void Float(float value, float /*most*/) { Whole(std::byteswap(std::bit_cast<uint32_t>(value))); }
  void Step(uint32_t step) { Whole(step == now_ ? 0 : step + 1); }

  void Double(double value) {
    const bool small = value >= 0 && value <= UINT32_MAX && value == std::trunc(value);
    const auto bits = std::bit_cast<uint64_t>(value);
    Whole(small ? static_cast<uint32_t>(value) : static_cast<uint32_t>(bits));
    Whole(small ? 0 : bits >> 32);
  }

  void Flags(auto... flags) {
    uint32_t word = 0;
    ((word = word << 1 | (flags ? 1 : 0)), ...);
    Whole(word);
  }

  void Point(const std::optional<Vec2>& point) {
    Flags(point.has_value());
    for (const float value : {point.value_or(Vec2{}).x, point.value_or(Vec2{}).y}) Float(value, 0);
  }

  void Shape(const Character& character) {
    Float(character.body.shape.Size().x, 0);
    Float(character.body.shape.Size().y, 0);
  }

 private:
  std::vector<uint32_t>& words_;
  uint32_t now_;
};

class Unpacker {
 public:
  Unpacker(Words words, uint32_t now) : in_(words), now_(now) {}

  bool ok() const { return in_.ok(); }

  template <typename Number>
  void Whole(Number& value) {
    value = in_.Get(std::numeric_limits<Number>::max());
  }

  void Float(float& value, float most) {
    value = std::bit_cast<float>(std::byteswap(in_.Get()));
    if (!(std::abs(value) <= most)) value = static_cast<float>(in_.Fail());
  }

  void Step(uint32_t& step) {
    const uint32_t word = in_.Get();
    step = word == 0 ? now_ : word - 1;
  }

  void Double(double& value) {
    const uint32_t low = in_.Get();
    const uint64_t high = in_.Get();
    value = high == 0 ? low : std::bit_cast<double>(high << 32 | low);
    if (!(std::abs(value) <= kLargestValue)) value = in_.Fail();
  }

  void Flags(auto&... flags) {
    const uint32_t word = in_.Get();
    size_t bit = sizeof...(flags);
    ((flags = (word >> --bit & 1) != 0), ...);
  }

  void Point(std::optional<Vec2>& point) {
    bool given = false;
    Vec2 at;
    Flags(given);
    Float(at.x, 1e5);
    Float(at.y, 1e5);
    point = given ? std::optional(at) : std::nullopt;
  }

  void Shape(Character& character) {
    Vec2 size;
    Float(size.x, 1e4);
    Float(size.y, 1e4);
    if (size.x < 0.01F || size.y < 0.01F) in_.Fail();
    character.body.shape = ShapeOf(size, character.definition->mover.top_down);
  }

 private:
  WordReader in_;
  uint32_t now_;
};

// The format. What changes most comes first and together, so that the skips are small.
void Visit(auto& coder, auto& it, auto& input, auto& standing, const OwnLayout& layout,
           size_t layers) {
  constexpr float kAny = 1e15F;
  auto& body = it.body;
  coder.Whole(it.id);
  for (auto* place : {&body.feet.x, &body.feet.y, &body.z}) coder.Float(*place, 1e5);
  for (auto* speed : {&body.velocity.x, &body.velocity.y, &body.vz}) coder.Float(*speed, 1e4);
  coder.Flags(body.grounded, body.falling, body.bumped, body.frozen, it.jumped, it.cramped,
              standing.dead);
  for (auto* number : {&body.slope, &it.heading.x, &it.heading.y}) coder.Float(*number, 2);
  coder.Whole(it.facing);
  coder.Shape(it);
  coder.Point(it.click);
  coder.Step(it.grounded_step);
  for (auto* step : {&it.launched_step, &it.thaw_step, &standing.placed_step}) coder.Whole(*step);
  coder.Whole(standing.carrier);
  coder.Whole(it.input.held);
  coder.Whole(it.input.pressed);
  for (size_t button = 0; button < layout.buttons; ++button)
    coder.Whole(input.buffered_until[button]);
  for (auto& layer : std::span(it.layers).first(layers)) {
    auto& playback = layer.playback;
    coder.Whole(playback.state);
    coder.Whole(layer.variant);
    coder.Whole(playback.since);
    coder.Whole(playback.anchor);
    for (auto* number : {&playback.phase, &playback.value, &playback.target})
      coder.Float(*number, kAny);
    for (auto* speed : {&playback.speed, &layer.paused_speed}) coder.Float(*speed, 100);
  }
  for (const Slot slot : layout.slots) coder.Double(it.values[slot]);
  for (auto& value : standing.told) coder.Double(value);
}

}  // namespace

size_t CountOwnWords(const OwnLayout& layout, size_t layers, size_t told) {
  std::vector<uint32_t> words;
  Packer packer(words, 0);
  const Character character;
  const PlayerInput input;
  const Standing standing;
  Visit(packer, character, input, standing, {{}, layout.buttons}, layers);
  return words.size() + 2 * (layout.slots.size() + told);
}

void PackOwnState(const Character& character, const PlayerInput& input, const Standing& standing,
                  const OwnLayout& layout, std::vector<uint32_t>& words) {
  words.clear();
  Packer packer(words, character.step());
  Visit(packer, character, input, standing, layout, character.behaviour->layers.size());
}

bool UnpackOwnState(Words words, const OwnLayout& layout, Character& character, PlayerInput& input,
                    Standing& standing) {
  const std::vector<Machine>& machines = character.behaviour->layers;
  Unpacker unpacker(words, character.step());
  Visit(unpacker, character, input, standing, layout, machines.size());
  if (!unpacker.ok() || character.facing >= kFacings ||
      character.input.pressed >> layout.buttons != 0)
    return false;
  character.body.Forget();
  for (size_t index = 0; index < machines.size(); ++index) {
    LayerState& layer = character.layers[index];
    if (layer.playback.state >= machines[index].states.size()) return false;
    const State& state = machines[index].states[layer.playback.state];
    if (!state.innermost() || layer.variant >= state.variants.size()) return false;
    layer.playback.animation = state.variants[layer.variant].animation;
    layer.played = PhaseOf(character, index);
  }
  return true;
}

}  // namespace statecraft
