#include "client/viewer/input_map.h"

#include <SDL.h>

#include <array>
#include <map>
#include <utility>

#include "shared/base/text.h"

namespace statecraft {
namespace {

using Names = std::vector<std::string>;

constexpr float kPadDeadZone = 0.15F;

const std::array<Names, 4>& DirectionKeys() {
  static const std::array<Names, 4> keys = {{{"A", "Left", "pad dpleft"},
                                             {"D", "Right", "pad dpright"},
                                             {"S", "Down", "pad dpdown"},
                                             {"W", "Up", "pad dpup"}}};
  return keys;
}

Names UsualBindings(const std::string& button) {
  static const std::map<std::string, Names> usual = {{"jump", {"Space", "pad a"}},
                                                     {"attack", {"J", "pad x", "mouse left"}},
                                                     {"run", {"Left Shift", "pad leftshoulder"}}};
  const auto found = usual.find(Fold(button));
  return found != usual.end() ? found->second : Names();
}

}  // namespace

InputMap::InputMap(const Catalog& catalog)
    : buttons_(catalog.buttons),
      suggested_(catalog.bindings),
      uses_aim_(catalog.uses_aim),
      uses_clicks_(catalog.uses_clicks) {
  const size_t buttons = catalog.buttons.size();
  Names shown(buttons);
  std::vector<bool> on_pad(buttons);
  const auto bind = [&](const std::string& name, size_t button) {
    if (!Bind(name, button)) return;
    if (bindings_.back().device == Device::kPad) {
      on_pad[button] = true;
    } else if (shown[button].empty()) {
      shown[button] = name;
    }
  };
  // The game's own choices come first, and no key does two things.
  for (size_t i = 0; i < buttons; ++i) {
    for (const std::string& name : catalog.bindings[i]) bind(name, i);
  }
  for (size_t i = 0; i < DirectionKeys().size(); ++i) {
    for (const std::string& name : DirectionKeys()[i]) Bind(name, kMostButtons + i);
  }
  for (size_t i = 0; i < buttons; ++i) {
    for (const std::string& name :
         catalog.bindings[i].empty() ? UsualBindings(catalog.buttons[i]) : Names())
      bind(name, i);
  }
  help_ = catalog.uses_clicks ? "move: WASD or click" : "move: WASD";
  for (size_t i = 0; i < buttons; ++i) {
    for (const char key : std::string_view("JKLUIO1234567890")) {
      if (shown[i].empty()) bind({key}, i);
    }
    for (const char* pad :
         {"pad y", "pad b", "pad rightshoulder", "pad leftshoulder", "pad x", "pad a"}) {
      if (!on_pad[i]) bind(pad, i);
    }
    help_ += "   " + catalog.buttons[i] + ": " + shown[i];
  }
}

bool InputMap::Bind(const std::string& name, size_t control) {
  static const Names mouse = {"mouse left", "mouse middle", "mouse right"};
  const std::string folded = Fold(name);
  Binding binding{Device::kKey, SDL_GetScancodeFromName(name.c_str()), control};
  if (const std::optional<size_t> index = FindName(mouse, name)) {
    binding = {Device::kMouse, SDL_BUTTON_LEFT + static_cast<int>(*index), control};
    if (binding.code == SDL_BUTTON_LEFT && uses_clicks_) return false;
  } else if (folded.starts_with("pad ")) {
    binding = {Device::kPad, SDL_GameControllerGetButtonFromString(folded.substr(4).c_str()),
               control};
  }
  const bool unknown =
      binding.device == Device::kKey ? binding.code == SDL_SCANCODE_UNKNOWN : binding.code < 0;
  const auto same = [&](const Binding& it) {
    return it.device == binding.device && it.code == binding.code;
  };
  if (unknown || std::ranges::any_of(bindings_, same)) return false;
  bindings_.push_back(binding);
  return true;
}

bool InputMap::Held(size_t control) const {
  return std::ranges::any_of(bindings_,
                             [&](const Binding& it) { return it.control == control && it.down; });
}

void InputMap::SendStick(Controls& controls) const {
  const auto axis = [&](size_t low) {
    return static_cast<float>(Held(kMostButtons + low + 1) - Held(kMostButtons + low));
  };
  const Vec2 keys{axis(0), axis(2)};
  controls.SetStick(keys != Vec2{} || Length(pad_stick_) < kPadDeadZone ? keys : pad_stick_);
}

void InputMap::Change(Device device, int code, bool down, Controls& controls) {
  for (Binding& it : bindings_) {
    if (it.device != device || it.code != code || std::exchange(it.down, down) == down) continue;
    if (it.control < kMostButtons) {
      controls.SetButton(it.control, Held(it.control));
      continue;
    }
    SendStick(controls);
    // Whoever steers by keys aims the way that they face, until they touch the mouse again.
    if (down && pointer_) {
      pointer_.reset();
      controls.SetAim({});
    }
  }
}

void InputMap::ReleaseAll(Controls& controls) {
  for (const Binding& it : bindings_) Change(it.device, it.code, false, controls);
}

void InputMap::OnEvent(const SDL_Event& event, Controls& controls) {
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      return Change(Device::kKey, event.key.keysym.scancode, event.type == SDL_KEYDOWN, controls);
    case SDL_MOUSEBUTTONDOWN:
      pointer_ = {static_cast<float>(event.button.x), static_cast<float>(event.button.y)};
      if (event.button.button == SDL_BUTTON_LEFT) click_ = pointer_;
      [[fallthrough]];
    case SDL_MOUSEBUTTONUP:
      return Change(Device::kMouse, event.button.button, event.type == SDL_MOUSEBUTTONDOWN,
                    controls);
    case SDL_MOUSEMOTION:
      pointer_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
      if ((event.motion.state & SDL_BUTTON_LMASK) != 0) click_ = pointer_;
      return;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      return Change(Device::kPad, event.cbutton.button, event.type == SDL_CONTROLLERBUTTONDOWN,
                    controls);
    case SDL_CONTROLLERAXISMOTION: {
      if (event.caxis.axis > SDL_CONTROLLER_AXIS_RIGHTY) return;
      const bool left = event.caxis.axis <= SDL_CONTROLLER_AXIS_LEFTY;
      Vec2& stick = left ? pad_stick_ : pad_aim_;
      const float value = static_cast<float>(event.caxis.value) / SDL_JOYSTICK_AXIS_MAX;
      stick = event.caxis.axis % 2 == 0 ? Vec2{value, stick.y} : Vec2{stick.x, -value};
      if (left) return SendStick(controls);
      pointer_.reset();
      if (uses_aim_) controls.SetAim(Length(stick) > 2 * kPadDeadZone ? stick : Vec2{});
      return;
    }
    case SDL_CONTROLLERDEVICEREMOVED:
      pad_stick_ = pad_aim_ = {};
      if (!pointer_) controls.SetAim({});
      ReleaseAll(controls);
      return SendStick(controls);
    default:
      return;
  }
}

void InputMap::Update(const Camera& camera, std::optional<Vec2> self, Controls& controls) {
  if (const auto click = std::exchange(click_, std::nullopt); click && uses_clicks_)
    controls.Click(camera.ToMap(*click));
  if (pointer_ && self && uses_aim_) controls.SetAim(camera.ToMap(*pointer_) - *self);
}

}  // namespace statecraft
