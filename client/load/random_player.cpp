#include "client/load/random_player.h"

#include <cmath>

#include "client/core/menus.h"

namespace statecraft {

Controls::Order RandomPlayer::Choose(const Catalog::Command& command) {
  using Takes = Catalog::Command::Takes;
  const double number = random_.Between(command.least, command.most);
  switch (command.takes) {
    case Takes::kChoice:
      return {command.name, command.choices[random_.Next() % command.choices.size()]};
    case Takes::kInt:
      return {command.name, std::to_string(std::lround(number))};
    case Takes::kFloat:
      return {command.name, std::to_string(number)};
    case Takes::kBool:
      return {command.name, random_.Chance(0.9) ? "true" : "false"};
    case Takes::kText:
      return {command.name, "hello"};
    default:
      return {command.name};
  }
}

void RandomPlayer::Play(const Catalog& catalog, uint32_t frame, Controls& controls) {
  constexpr double kPressesPerSecond = 0.5;
  if (frame >= next_choice_) {
    next_choice_ = frame + ToSteps(random_.Between(0.3, 1.5));
    const uint64_t ways = catalog.top_down ? kFacings : 2;
    const auto turns = static_cast<float>(random_.Next() % ways) / static_cast<float>(ways);
    controls.SetStick(random_.Chance(0.2) ? Vec2{}
                                          : FromAngle(turns * 2 * std::numbers::pi_v<float>));
  }
  if (!catalog.commands.empty() && random_.Chance(kPressesPerSecond / kStepsPerSecond)) {
    const Catalog::Command& command = catalog.commands[random_.Next() % catalog.commands.size()];
    if (!IsSentByMenu(catalog, command)) controls.Command(Choose(command));
  }
  for (size_t button = 0; button < catalog.buttons.size(); ++button) {
    if (random_.Chance(kPressesPerSecond / kStepsPerSecond)) controls.Tap(button);
  }
}

void RandomPlayer::Play(Client& client, uint32_t frame) {
  Play(client.catalog(), frame, client.controls());
  if (frame % (2 * kStepsPerSecond) != 0) return;
  for (const Menu& menu : MenusOf(client)) {
    if (!menu.command.empty() && !menu.offers.empty())
      client.controls().Command(
          {menu.command, menu.offers[random_.Next() % menu.offers.size()].id});
  }
}

}  // namespace statecraft
