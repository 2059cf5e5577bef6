#pragma once

// The records inside a snapshot, which proto/play.proto describes. Each is written and read here.
// `step` is always the step of the record.

#include <optional>
#include <string>

#include "shared/base/geometry.h"
#include "shared/motion/animation.h"
#include "shared/protocol/words.h"

namespace statecraft {

/// The most slots that a room has, for its entities and for those removed in the last 2 s.
inline constexpr uint32_t kMostSlots = 1U << 18;

/// The values that every kind has, before those of its own.
enum BuiltInValue : uint8_t { kHpValue, kScoreValue, kTeamValue, kBuiltInValues };

/// The last values of a kind that changes its body. They are 0 while that is as usual.
inline constexpr std::array kBodyValueNames = {"body.width", "body.height", "body.passable"};

enum class RecordType : uint8_t {
  kMotion,
  kPlayback,
  kValue,
  kEvent,
  kAppear,
  kOwn,
  kRemoved,
  kOutOfView,
};

/// The word that starts a record.
struct RecordHead {
  /// Set on the last record of an entity's block.
  static constexpr uint32_t kLast = 8;

  static uint32_t Pack(RecordType type, uint32_t age) {
    return age << 4 | static_cast<uint32_t>(type);
  }
  static RecordHead Unpack(uint32_t word) {
    return {static_cast<RecordType>(word & 7), (word & kLast) != 0, word >> 4};
  }

  RecordType type;
  bool last;
  uint32_t age;
};

/// A new segment, relative to the one before.
struct MotionRecord {
  uint32_t start = 0;
  std::array<int32_t, 3> shift{};
  std::array<std::optional<int32_t>, 3> velocity;
  std::optional<uint8_t> facing;
  bool falling = false;
  bool teleported = false;

  static MotionRecord Between(const Segment& old, const Segment& next, Gravity gravity);
  Segment After(const Segment& old, Gravity gravity) const;

  void Write(uint32_t step, WordWriter& out) const;
  static MotionRecord Read(uint32_t step, WordReader& in);
};

/// An entry into a state, or a new blend target within one.
struct PlaybackRecord {
  uint8_t layer = 0;
  uint16_t fade_steps = 0;
  /// The same entry as before, with a new anchor.
  bool retimed = false;
  /// Whether the animation and speed are the ones in the manifest, and so are not sent.
  bool usual_animation = true;
  bool usual_speed = true;
  Playback playback;

  void ApplyTo(LayerPlayback& shown) const {
    if (retimed) {
      shown.current = playback;
    } else {
      shown.Enter(playback, fade_steps);
    }
  }

  void Write(uint32_t step, WordWriter& out) const;
  static PlaybackRecord Read(uint32_t step, WordReader& in);
};

struct ValueRecord {
  uint32_t index = 0;
  /// Sent exactly if it is a whole number that fits 32 bits or an int's, and otherwise as floats.
  Eased value;
  bool is_int = false;

  void Write(uint32_t step, WordWriter& out) const;
  static ValueRecord Read(uint32_t step, WordReader& in);
};

struct EventRecord {
  /// Into the kind's events.
  uint16_t event = 0;
  float value = 0;

  void Write(WordWriter& out) const;
  static EventRecord Read(WordReader& in);
};

struct AppearRecord {
  uint32_t id = 0;
  uint32_t kind = 0;
  /// Zero for the kind's own.
  Vec2 size;
  std::string name;

  void Write(WordWriter& out) const;
  static AppearRecord Read(WordReader& in);
};

}  // namespace statecraft
