#pragma once

#include <array>
#include <optional>
#include <string>

#include "shared/base/geometry.h"
#include "shared/base/ring.h"
#include "shared/motion/input_frame.h"

namespace statecraft {

/// A player's stick, buttons and pointer. Set them as they change; a tap that comes and goes
/// between two frames still counts. Buttons are indices into the manifest's list, and others are
/// ignored.
class Controls {
 public:
  /// Each axis runs from -1 to 1, y up.
  void SetStick(Vec2 stick);
  /// A zero direction means no aim.
  void SetAim(Vec2 direction);
  void SetButton(size_t button, bool down);
  /// A press that is over at once.
  void Tap(size_t button);
  /// A point of the map, in metres.
  void Click(Vec2 point);

  struct Order {
    std::string name;
    std::string argument;
  };
  /// One of the game's commands. They go apart from the frames, and each is taken once.
  void Command(Order order) { orders_.Push(std::move(order)); }
  std::optional<Order> TakeCommand();

  /// Whether the next frame would be news. A change of aim alone is not urgent.
  bool changed() const;

  /// The next step's input. Uses up the click, and one press of each button.
  InputFrame TakeFrame();

 private:
  InputFrame frame_;
  InputFrame taken_;
  Ring<Order> orders_;
  std::array<uint8_t, kMostButtons> presses_{};
};

}  // namespace statecraft
