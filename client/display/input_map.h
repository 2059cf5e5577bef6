#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/display/camera.h"
#include "client/replica/catalog.h"
#include "shared/protocol/controls.h"

namespace statecraft {

/// Turns the keyboard, the mouse and gamepads into a game's stick, aim and named buttons. Keys go
/// by the names that a game binds them by, such as "Space", "mouse left" and "pad a". It only acts
/// on changes, so it leaves a script's input alone.
class InputMap {
 public:
  /// `exists` says whether there is a key of that name.
  InputMap(const Catalog& catalog, const std::function<bool(const std::string&)>& exists);

  /// Call when a scene begins. It keeps a map that would be the same, with the keys that are down.
  static void Renew(std::optional<InputMap>& map, const Catalog& catalog, Controls& controls,
                    const std::function<bool(const std::string&)>& exists);

  /// False if the key does nothing.
  bool SetKey(std::string_view name, bool down, Controls& controls);
  /// In pixels. `pressing` is whether its main button is down.
  void SetPointer(Vec2 at, bool pressing);
  /// A gamepad's or a finger's. Each axis runs from -1 to 1, y up.
  void SetStick(Vec2 stick, Controls& controls);
  void SetAimStick(Vec2 stick, Controls& controls);
  /// Call once a frame. `self` is where the player's character is drawn.
  void Update(const Camera& camera, std::optional<Vec2> self, Controls& controls);
  /// For when the keyboard goes elsewhere.
  void ReleaseAll(Controls& controls);

  /// Each key that does something, folded, and the name of what it does.
  size_t key_count() const { return bindings_.size(); }
  const std::string& key(size_t index) const { return bindings_[index].key; }
  const char* action(size_t index) const;
  /// How to move and then each button, with the key to show for it.
  const std::vector<std::pair<std::string, std::string>>& help() const { return help_; }

 private:
  struct Binding {
    /// Folded.
    std::string key;
    /// A button, or from kMostButtons the directions left, right, down and up.
    size_t control = 0;
    bool down = false;
  };

  /// False if the key is taken.
  bool Bind(const std::string& name, size_t control);
  bool Held(size_t control) const;
  void SendStick(Controls& controls) const;

  std::vector<std::string> buttons_;
  std::vector<std::vector<std::string>> suggested_;
  bool uses_aim_;
  bool uses_clicks_;
  std::vector<Binding> bindings_;
  std::vector<std::pair<std::string, std::string>> help_;
  Vec2 pad_stick_;
  /// Where the mouse is, while it is the thing that aims.
  std::optional<Vec2> pointer_;
  std::optional<Vec2> click_;
};

}  // namespace statecraft
