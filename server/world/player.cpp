#include "server/world/player.h"

#include <bit>

namespace statecraft {
namespace {

Vec2 ReadStick(const InputFrame& frame, const Entity& character, float dead_zone) {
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

void ApplyInput(Player& player, Entity& character, const Game& game, const Map& map) {
  const InputFrame frame = std::exchange(player.frame, player.frame.Continued());
  Intent& input = character.input;
  if (character.dead()) {
    input = {};
    return;
  }
  const uint32_t now = character.stage->step();
  const unsigned pressed = frame.pressed & ((1U << game.buttons.size()) - 1);
  for (unsigned left = input.pressed | pressed; left != 0; left &= left - 1) {
    const int button = std::countr_zero(left);
    uint32_t& until = player.buffered_until[button];
    if ((pressed >> button & 1) != 0) until = now + game.buttons[button].buffer_steps;
    input.pressed = now <= until ? input.pressed | 1U << button : input.pressed & ~(1U << button);
  }
  input.released = (input.held | pressed) & ~frame.held;
  input.held = frame.held;
  input.stick = ReadStick(frame, character, game.dead_zone);
  input.aim =
      frame.aim ? FromAngle(static_cast<float>(*frame.aim) * InputFrame::kAimRadians) : Vec2{};
  input.clicked = frame.click.has_value();
  if (frame.click) {
    const Vec2 point{static_cast<float>(frame.click->x), static_cast<float>(frame.click->y)};
    character.click = Box{{}, map.size}.Clamp(point * (1 / InputFrame::kClicksPerMetre));
  }
}

}  // namespace statecraft
