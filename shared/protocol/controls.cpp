#include "shared/protocol/controls.h"

#include <utility>

namespace statecraft {
namespace {

int32_t Quantise(float value, float most, float scale) {
  if (std::isnan(value)) return 0;
  return static_cast<int32_t>(std::lround(std::clamp(value, -most, most) * scale));
}

}  // namespace

void Controls::SetStick(Vec2 stick) {
  frame_.stick_x = static_cast<int8_t>(Quantise(stick.x, 1, InputFrame::kFullStick));
  frame_.stick_y = static_cast<int8_t>(Quantise(stick.y, 1, InputFrame::kFullStick));
}

void Controls::SetAim(Vec2 direction) {
  frame_.aim.reset();
  if (direction == Vec2{}) return;
  const int32_t aim = Quantise(std::atan2(direction.y, direction.x), std::numbers::pi_v<float>,
                               1 / InputFrame::kAimRadians);
  frame_.aim = (aim + InputFrame::kAimsPerTurn) % InputFrame::kAimsPerTurn;
}

void Controls::SetButton(size_t button, bool down) {
  if (button >= kMostButtons) return;
  const unsigned bit = 1U << button;
  if (down && (frame_.held & bit) == 0) Tap(button);
  frame_.held = down ? frame_.held | bit : frame_.held & ~bit;
}

void Controls::Tap(size_t button) {
  if (button < kMostButtons && presses_[button] < UINT8_MAX) ++presses_[button];
}

void Controls::Click(Vec2 point) {
  constexpr float kFurthest = 1e6;
  frame_.click = {Quantise(point.x, kFurthest, InputFrame::kClicksPerMetre),
                  Quantise(point.y, kFurthest, InputFrame::kClicksPerMetre)};
}

std::optional<Controls::Order> Controls::TakeCommand() {
  if (orders_.empty()) return std::nullopt;
  Order order = std::move(orders_.front());
  orders_.Pop();
  return order;
}

bool Controls::changed() const {
  return frame_.held != taken_.held || frame_.stick_x != taken_.stick_x ||
         frame_.stick_y != taken_.stick_y || frame_.click || presses_ != decltype(presses_){};
}

InputFrame Controls::TakeFrame() {
  for (size_t button = 0; button < kMostButtons; ++button) {
    if (presses_[button] == 0) continue;
    --presses_[button];
    frame_.pressed |= 1U << button;
  }
  return taken_ = std::exchange(frame_, frame_.Continued());
}

}  // namespace statecraft
