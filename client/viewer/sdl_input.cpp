#include "client/viewer/sdl_input.h"

#include <SDL.h>

#include <algorithm>
#include <array>

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

namespace {

// From SDL_BUTTON_LEFT on.
constexpr std::array<std::string_view, 3> kMouseButtons = {"mouse left", "mouse middle",
                                                           "mouse right"};

bool KeyExists(const std::string& name) {
  const std::string folded = Fold(name);
  if (folded.starts_with("pad "))
    return SDL_GameControllerGetButtonFromString(folded.substr(4).c_str()) >= 0;
  return std::ranges::contains(kMouseButtons, folded) ||
         SDL_GetScancodeFromName(name.c_str()) != SDL_SCANCODE_UNKNOWN;
}

}  // namespace

SdlInput::SdlInput(const Catalog& catalog) : map_(std::in_place, catalog, KeyExists) {}

void SdlInput::Renew(const Catalog& catalog, Controls& controls) {
  InputMap::Renew(map_, catalog, controls, KeyExists);
}

std::string SdlInput::Help() const {
  std::vector<std::string> parts;
  for (const auto& [control, key] : map_->help()) parts.push_back(Format("{}: {}", control, key));
  return Join(parts, "   ");
}

void SdlInput::OnEvent(const SDL_Event& event, Controls& controls) {
  const auto point = [](int x, int y) {
    return Vec2{static_cast<float>(x), static_cast<float>(y)};
  };
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      map_->SetKey(SDL_GetScancodeName(event.key.keysym.scancode), event.type == SDL_KEYDOWN,
                   controls);
      return;
    case SDL_MOUSEBUTTONDOWN:
      map_->SetPointer(point(event.button.x, event.button.y),
                       event.button.button == SDL_BUTTON_LEFT);
      [[fallthrough]];
    case SDL_MOUSEBUTTONUP:
      if (const size_t index = event.button.button - SDL_BUTTON_LEFT; index < kMouseButtons.size())
        map_->SetKey(kMouseButtons[index], event.type == SDL_MOUSEBUTTONDOWN, controls);
      return;
    case SDL_MOUSEMOTION:
      return map_->SetPointer(point(event.motion.x, event.motion.y),
                              (event.motion.state & SDL_BUTTON_LMASK) != 0);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      if (const char* name = SDL_GameControllerGetStringForButton(
              static_cast<SDL_GameControllerButton>(event.cbutton.button)))
        map_->SetKey(std::string("pad ") + name, event.type == SDL_CONTROLLERBUTTONDOWN, controls);
      return;
    case SDL_CONTROLLERAXISMOTION: {
      if (event.caxis.axis > SDL_CONTROLLER_AXIS_RIGHTY) return;
      const bool left = event.caxis.axis <= SDL_CONTROLLER_AXIS_LEFTY;
      Vec2& stick = left ? left_stick_ : right_stick_;
      const float value = static_cast<float>(event.caxis.value) / SDL_JOYSTICK_AXIS_MAX;
      stick = event.caxis.axis % 2 == 0 ? Vec2{value, stick.y} : Vec2{stick.x, -value};
      return left ? map_->SetStick(stick, controls) : map_->SetAimStick(stick, controls);
    }
    case SDL_CONTROLLERDEVICEREMOVED:
      map_->ReleaseAll(controls);
      map_->SetAimStick(right_stick_ = {}, controls);
      return map_->SetStick(left_stick_ = {}, controls);
    default:
      return;
  }
}

}  // namespace statecraft
