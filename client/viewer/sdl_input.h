#pragma once

#include <string>

#include "client/display/input_map.h"

union SDL_Event;

namespace statecraft {

/// Gives SDL's events to an InputMap.
class SdlInput {
 public:
  explicit SdlInput(const Catalog& catalog);

  void OnEvent(const SDL_Event& event, Controls& controls);
  /// A line that lists the controls.
  std::string Help() const;
  InputMap& map() { return map_; }

 private:
  InputMap map_;
  Vec2 left_stick_;
  Vec2 right_stick_;
};

}  // namespace statecraft
