#include "client/display/input_map.h"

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

InputMap::InputMap(const Catalog& catalog, const std::function<bool(const std::string&)>& exists)
    : buttons_(catalog.buttons),
      suggested_(catalog.bindings),
      uses_aim_(catalog.uses_aim),
      uses_clicks_(catalog.uses_clicks) {
  const size_t buttons = catalog.buttons.size();
  Names shown(buttons);
  std::vector<bool> on_pad(buttons);
  const auto bind = [&](const std::string& name, size_t button) {
    if (!exists(name) || !Bind(name, button)) return;
    if (bindings_.back().key.starts_with("pad ")) {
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
  help_ = {{"move", catalog.uses_clicks ? "WASD or click" : "WASD"}};
  for (size_t i = 0; i < buttons; ++i) {
    for (const char key : std::string_view("JKLUIO1234567890")) {
      if (shown[i].empty()) bind({key}, i);
    }
    for (const char* pad :
         {"pad y", "pad b", "pad rightshoulder", "pad leftshoulder", "pad x", "pad a"}) {
      if (!on_pad[i]) bind(pad, i);
    }
    help_.emplace_back(catalog.buttons[i], shown[i]);
  }
}

void InputMap::Renew(std::optional<InputMap>& map, const Catalog& catalog, Controls& controls,
                     const std::function<bool(const std::string&)>& exists) {
  if (map && map->buttons_ == catalog.buttons && map->suggested_ == catalog.bindings &&
      map->uses_aim_ == catalog.uses_aim && map->uses_clicks_ == catalog.uses_clicks)
    return;
  if (map) map->ReleaseAll(controls);
  map.emplace(catalog, exists);
}

const char* InputMap::action(size_t index) const {
  const size_t control = bindings_[index].control;
  return control < kMostButtons ? buttons_[control].c_str()
                                : std::array{"left", "right", "down", "up"}[control - kMostButtons];
}

bool InputMap::Bind(const std::string& name, size_t control) {
  std::string key = Fold(name);
  if ((key == "mouse left" && uses_clicks_) ||
      std::ranges::find(bindings_, key, &Binding::key) != bindings_.end())
    return false;
  bindings_.push_back({std::move(key), control});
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

bool InputMap::SetKey(std::string_view name, bool down, Controls& controls) {
  const auto it = std::ranges::find(bindings_, Fold(name), &Binding::key);
  if (it == bindings_.end()) return false;
  if (std::exchange(it->down, down) == down) return true;
  if (it->control < kMostButtons) {
    controls.SetButton(it->control, Held(it->control));
    return true;
  }
  SendStick(controls);
  // Whoever steers by keys aims the way that they face, until they touch the mouse again.
  if (down && pointer_) {
    pointer_.reset();
    controls.SetAim({});
  }
  return true;
}

void InputMap::ReleaseAll(Controls& controls) {
  for (const Binding& it : bindings_) SetKey(it.key, false, controls);
}

void InputMap::SetPointer(Vec2 at, bool pressing) {
  pointer_ = at;
  if (pressing) click_ = at;
}

void InputMap::SetStick(Vec2 stick, Controls& controls) {
  pad_stick_ = stick;
  SendStick(controls);
}

void InputMap::SetAimStick(Vec2 stick, Controls& controls) {
  pointer_.reset();
  if (uses_aim_) controls.SetAim(Length(stick) > 2 * kPadDeadZone ? stick : Vec2{});
}

void InputMap::Update(const Camera& camera, std::optional<Vec2> self, Controls& controls) {
  if (const auto click = std::exchange(click_, std::nullopt); click && uses_clicks_)
    controls.Click(camera.ToMap(*click));
  if (pointer_ && self && uses_aim_) controls.SetAim(camera.ToMap(*pointer_) - *self);
}

}  // namespace statecraft
