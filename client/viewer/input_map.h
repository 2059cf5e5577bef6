#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/replica/catalog.h"
#include "client/viewer/camera.h"
#include "shared/protocol/controls.h"

union SDL_Event;

namespace statecraft {

/// Turns the keyboard, the mouse and gamepads into a game's stick, aim and named buttons. It only
/// acts on changes, so it leaves a script's input alone.
class InputMap {
 public:
  explicit InputMap(const Catalog& catalog);

  /// Whether it would be the same for this catalog.
  bool Suits(const Catalog& catalog) const {
    return buttons_ == catalog.buttons && suggested_ == catalog.bindings &&
           uses_aim_ == catalog.uses_aim && uses_clicks_ == catalog.uses_clicks;
  }

  void OnEvent(const SDL_Event& event, Controls& controls);
  /// Call once a frame. `self` is where the player's character is drawn.
  void Update(const Camera& camera, std::optional<Vec2> self, Controls& controls);
  /// For when the keyboard goes elsewhere.
  void ReleaseAll(Controls& controls);

  /// A line that lists the controls.
  const std::string& help() const { return help_; }

 private:
  enum class Device : uint8_t { kKey, kMouse, kPad };

  struct Binding {
    Device device = Device::kKey;
    int code = 0;
    /// A button, or from kMostButtons the directions left, right, down and up.
    size_t control = 0;
    bool down = false;
  };

  /// False if the name is unknown or taken.
  bool Bind(const std::string& name, size_t control);
  void Change(Device device, int code, bool down, Controls& controls);
  bool Held(size_t control) const;
  void SendStick(Controls& controls) const;

  std::vector<std::string> buttons_;
  std::vector<std::vector<std::string>> suggested_;
  bool uses_aim_;
  bool uses_clicks_;
  std::vector<Binding> bindings_;
  std::string help_;
  Vec2 pad_stick_;
  Vec2 pad_aim_;
  /// Where the mouse is, while it is the thing that aims.
  std::optional<ImVec2> pointer_;
  std::optional<ImVec2> click_;
};

}  // namespace statecraft
