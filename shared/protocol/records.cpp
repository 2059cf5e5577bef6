#include "shared/protocol/records.h"

#include "shared/transport/packet.h"

namespace statecraft {
namespace {

constexpr uint32_t kEventHasValue = 1 << 16;

// The usual fields come first, so that their flags fit in one byte.
constexpr std::array<uint32_t, 3> kShift = {1, 2, 128};
constexpr std::array<uint32_t, 3> kVelocity = {4, 8, 256};
enum MotionField : uint16_t { kFalling = 16, kFacing = 32, kTeleported = 64, kEarlier = 512 };

enum PlaybackField : uint8_t {
  kLayer = 1,
  kFade = 2,
  kAnimation = 4,
  kSpeed = 8,
  kPhase = 16,
  kBlend = 32,
  kOlder = 64,
  kRetimed = 128,
};

enum ValueForm : uint8_t { kWhole, kFloat, kEasing, kLarge };

static_assert(kLongestName + 5 <= WordWriter::kCapacity);

// These wrap around, so no sequence of records can overflow.
int32_t Add(int32_t a, int32_t b) { return static_cast<int32_t>(int64_t{a} + b); }
int32_t Subtract(int32_t a, int32_t b) { return static_cast<int32_t>(int64_t{a} - b); }

}  // namespace

MotionRecord MotionRecord::Between(const Segment& old, const Segment& next, Gravity gravity) {
  MotionRecord record{.start = next.start, .falling = next.falling};
  const std::array<int32_t, 3> expected = old.UnitsAt(next.start, gravity);
  for (size_t axis = 0; axis < 3; ++axis) {
    record.shift[axis] = Subtract(next.position[axis], expected[axis]);
    if (next.velocity[axis] != old.velocity[axis]) record.velocity[axis] = next.velocity[axis];
  }
  if (next.facing != old.facing) record.facing = next.facing;
  return record;
}

Segment MotionRecord::After(const Segment& old, Gravity gravity) const {
  Segment next{.start = start,
               .position = old.UnitsAt(start, gravity),
               .falling = falling,
               .facing = facing.value_or(old.facing)};
  for (size_t axis = 0; axis < 3; ++axis) {
    next.position[axis] = Add(next.position[axis], shift[axis]);
    next.velocity[axis] = velocity[axis].value_or(old.velocity[axis]);
  }
  return next;
}

void MotionRecord::Write(uint32_t step, WordWriter& out) const {
  const auto put_shift = [&](size_t axis) {
    if (out.Field(kShift[axis], shift[axis] != 0)) out.PutSigned(shift[axis]);
  };
  const auto put_velocity = [&](size_t axis) {
    if (out.Field(kVelocity[axis], velocity[axis].has_value())) out.PutSigned(*velocity[axis]);
  };
  out.BeginFields();
  put_shift(0);
  put_shift(1);
  put_velocity(0);
  put_velocity(1);
  out.Field(kFalling, falling);
  if (out.Field(kFacing, facing.has_value())) out.Put(*facing);
  out.Field(kTeleported, teleported);
  put_shift(2);
  put_velocity(2);
  if (out.Field(kEarlier, start != step)) out.Put(step - start);
}

MotionRecord MotionRecord::Read(uint32_t step, WordReader& in) {
  MotionRecord record;
  const auto get_shift = [&](size_t axis) {
    if (in.Field(kShift[axis])) record.shift[axis] = in.GetSigned();
  };
  const auto get_velocity = [&](size_t axis) {
    if (in.Field(kVelocity[axis])) record.velocity[axis] = in.GetSigned();
  };
  in.BeginFields();
  get_shift(0);
  get_shift(1);
  get_velocity(0);
  get_velocity(1);
  record.falling = in.Field(kFalling);
  if (in.Field(kFacing)) record.facing = in.Get(kFacings - 1);
  record.teleported = in.Field(kTeleported);
  get_shift(2);
  get_velocity(2);
  record.start = step - (in.Field(kEarlier) ? in.Get(step) : 0);
  return record;
}

void PlaybackRecord::Write(uint32_t step, WordWriter& out) const {
  WordWriter more;
  more.BeginFields();
  if (more.Field(kLayer, layer != 0)) more.Put(layer);
  if (more.Field(kFade, fade_steps != 0)) more.Put(fade_steps);
  if (more.Field(kAnimation, !usual_animation)) more.Put(playback.animation);
  if (more.Field(kSpeed, !usual_speed)) more.PutFloat(playback.speed);
  if (more.Field(kPhase, playback.phase != 0)) more.PutFloat(playback.phase);
  if (more.Field(kBlend, playback.value != 0 || playback.target != 0)) {
    more.PutFloat(playback.value);
    more.PutFloat(playback.target);
  }
  if (more.Field(kOlder, playback.since != step)) {
    more.Put(step - playback.since);
    more.Put(step - playback.anchor);
  }
  more.Field(kRetimed, retimed);
  const bool plain = more.words()[0] == 0;
  out.Put(uint32_t{playback.state} << 1 | (plain ? 0 : 1));
  if (plain) return;
  for (const uint32_t word : more.words()) out.Put(word);
}

PlaybackRecord PlaybackRecord::Read(uint32_t step, WordReader& in) {
  const uint32_t first = in.Get(2 * UINT16_MAX + 1);
  PlaybackRecord record;
  Playback& playback = record.playback;
  playback = {.state = static_cast<uint16_t>(first >> 1), .since = step, .anchor = step};
  if ((first & 1) == 0) return record;
  in.BeginFields();
  if (in.Field(kLayer)) record.layer = in.Get(kMostLayers - 1);
  if (in.Field(kFade)) record.fade_steps = in.Get(UINT16_MAX);
  record.usual_animation = !in.Field(kAnimation);
  if (!record.usual_animation) playback.animation = in.Get(UINT16_MAX);
  record.usual_speed = !in.Field(kSpeed);
  if (!record.usual_speed) playback.speed = in.GetFloat();
  if (in.Field(kPhase)) playback.phase = in.GetFloat();
  if (in.Field(kBlend)) {
    playback.value = in.GetFloat();
    playback.target = in.GetFloat();
  }
  if (in.Field(kOlder)) {
    playback.since -= in.Get(step);
    playback.anchor -= in.Get(step);
  }
  record.retimed = in.Field(kRetimed);
  return record;
}

void ValueRecord::Write(uint32_t step, WordWriter& out) const {
  if (value.value != value.target) {
    out.Put(index << 2 | kEasing);
    out.PutFloat(static_cast<float>(value.value));
    out.PutFloat(static_cast<float>(value.target));
    out.Put(step - value.step);
  } else if (std::abs(value.value) <= INT32_MAX && value.value == std::trunc(value.value)) {
    out.Put(index << 2 | kWhole);
    out.PutSigned(static_cast<int32_t>(value.value));
  } else if (is_int && static_cast<float>(value.value) != value.value) {
    const auto whole = static_cast<int64_t>(value.value);
    out.Put(index << 2 | kLarge);
    out.PutSigned(static_cast<int32_t>(whole >> 32));
    out.Put(static_cast<uint32_t>(whole));
  } else {
    out.Put(index << 2 | kFloat);
    out.PutFloat(static_cast<float>(value.value));
  }
}

ValueRecord ValueRecord::Read(uint32_t step, WordReader& in) {
  const uint32_t first = in.Get();
  const uint32_t form = first & 3;
  double number =
      form == kWhole || form == kLarge ? static_cast<double>(in.GetSigned()) : in.GetFloat();
  if (form == kLarge) number = number * 0x1p32 + in.Get();
  ValueRecord record{first >> 2, {step, number, number}};
  if (form == kEasing) {
    record.value.target = in.GetFloat();
    record.value.step -= in.Get(step);
  }
  return record;
}

void EventRecord::Write(WordWriter& out) const {
  out.Put(event | (value != 0 ? kEventHasValue : 0));
  if (value != 0) out.PutFloat(value);
}

EventRecord EventRecord::Read(WordReader& in) {
  const uint32_t first = in.Get(kEventHasValue | UINT16_MAX);
  return {static_cast<uint16_t>(first), (first & kEventHasValue) != 0 ? in.GetFloat() : 0};
}

void AppearRecord::Write(WordWriter& out) const {
  out.Put(id);
  out.Put(kind);
  out.PutFloat(size.x);
  out.PutFloat(size.y);
  const Bytes bytes = AsBytes(std::string_view(name).substr(0, kLongestName));
  out.Put(bytes.size());
  for (const uint8_t byte : bytes) out.Put(byte);
}

AppearRecord AppearRecord::Read(WordReader& in) {
  AppearRecord record{in.Get(), in.Get(), {in.GetFloat(), in.GetFloat()}};
  record.name.resize(in.Get(kLongestName));
  for (char& byte : record.name) byte = static_cast<char>(in.Get(UINT8_MAX));
  return record;
}

}  // namespace statecraft
