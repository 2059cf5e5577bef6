#include "client/load/random_player.h"

namespace statecraft {

void RandomPlayer::Play(const Catalog& catalog, uint32_t frame, Controls& controls) {
  constexpr double kPressesPerSecond = 0.5;
  if (frame >= next_choice_) {
    next_choice_ = frame + ToSteps(random_.Between(0.3, 1.5));
    const uint64_t ways = catalog.top_down ? kFacings : 2;
    const auto turns = static_cast<float>(random_.Next() % ways) / static_cast<float>(ways);
    controls.SetStick(random_.Chance(0.2) ? Vec2{}
                                          : FromAngle(turns * 2 * std::numbers::pi_v<float>));
  }
  for (size_t button = 0; button < catalog.buttons.size(); ++button) {
    if (random_.Chance(kPressesPerSecond / kStepsPerSecond)) controls.Tap(button);
  }
}

}  // namespace statecraft
