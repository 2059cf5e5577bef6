#pragma once

#include <cstdint>

namespace statecraft {

/// What an action or a sense needs of the world. A kind pays only for those that its own use.
enum class Feature : uint8_t {
  /// A circle that finds its target. A kind with none gets one of 10 m.
  kTarget,
  /// Clients send a direction of aim.
  kAim,
  /// It reads the stick or the buttons, so a player may have it.
  kInput,
  /// Clients send clicks.
  kClicks,
  /// It looks ahead for walls and ledges, which the overlay then draws.
  kProbes,
  /// It moves the body, so `check` warns if that is fixed.
  kMotion,
  /// It finds paths, which limits the size of maps.
  kPaths,
  /// It keeps clear of allies that chase too, even if it is not solid.
  kSpreading,
  /// Its states change or freeze bodies.
  kBodyChanges,
  /// Clients are told its size.
  kResizing,
  /// It stops being solid for a while, so `check` reports it if it never is.
  kOpening,
  /// Its map object has the property `destination`.
  kDestination,
  /// Its map object has the property `map`.
  kExit,
};

}  // namespace statecraft
