#include "shared/character/input.h"

#include <bit>

namespace statecraft {
namespace {

Vec2 ReadStick(const InputFrame& frame, const Character& character, float dead_zone) {
  Vec2 stick{static_cast<float>(frame.stick_x) / InputFrame::kFullStick,
             static_cast<float>(frame.stick_y) / InputFrame::kFullStick};
  // In a side view the axes are apart, so that holding up does not slow a walk.
  if (!character.roams()) {
    return {std::abs(stick.x) > dead_zone ? stick.x : 0,
            std::abs(stick.y) > dead_zone ? stick.y : 0};
  }
  const float length = Length(stick);
  if (length <= dead_zone) return {};
  return length > 1 ? Unit(stick) : stick;
}

}  // namespace

void ApplyInput(PlayerInput& player, Character& character, const InputRules& rules) {
  const InputFrame frame = player.TakeFrame();
  Intent& input = character.input;
  const uint32_t now = character.step();
  const unsigned pressed = frame.pressed & ((1U << rules.buttons.size()) - 1);
  for (unsigned left = input.pressed | pressed; left != 0; left &= left - 1) {
    const int button = std::countr_zero(left);
    uint32_t& until = player.buffered_until[button];
    if ((pressed >> button & 1) != 0) until = now + rules.buttons[button].buffer_steps;
    input.pressed = now <= until ? input.pressed | 1U << button : input.pressed & ~(1U << button);
  }
  input.released = (input.held | pressed) & ~frame.held;
  input.held = frame.held;
  input.stick = ReadStick(frame, character, rules.dead_zone);
  input.aim =
      frame.aim ? FromAngle(static_cast<float>(*frame.aim) * InputFrame::kAimRadians) : Vec2{};
  input.clicked = frame.click.has_value();
  if (frame.click) {
    const Vec2 point{static_cast<float>(frame.click->x), static_cast<float>(frame.click->y)};
    character.click = Box{{}, rules.map_size}.Clamp(point * (1 / InputFrame::kClicksPerMetre));
  }
}

}  // namespace statecraft
