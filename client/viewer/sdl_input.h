#pragma once

#include <string>

#include "client/display/input_map.h"

union SDL_Event;

namespace statecraft {

/// Gives SDL's events to an InputMap.
class SdlInput {
 public:
  explicit SdlInput(const Catalog& catalog);
  /// Call when a scene begins.
  void Renew(const Catalog& catalog, Controls& controls);

  void OnEvent(const SDL_Event& event, Controls& controls);
  /// A line that lists the controls.
  std::string Help() const;
  InputMap& map() { return *map_; }

 private:
  std::optional<InputMap> map_;
  Vec2 left_stick_;
  Vec2 right_stick_;
};

}  // namespace statecraft
