#pragma once

#include <list>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "client/replica/catalog.h"
#include "client/replica/history.h"
#include "shared/protocol/records.h"

namespace statecraft {

/// What a client knows of one entity, from now back to kKeptSteps ago.
struct RemoteEntity {
  struct Leg {
    Segment segment;
    bool teleported = false;
  };

  const Catalog::Kind* kind = nullptr;
  uint32_t id = 0;
  /// The last snapshot that had records of it.
  uint32_t told_step = 0;
  uint32_t appeared_step = 0;
  /// When it was removed or left the view; 0 until then.
  uint32_t gone_step = 0;
  /// This client's character.
  bool own = false;
  Vec2 size;
  History<Leg> motion;
  std::vector<History<LayerPlayback>> layers;
  std::vector<History<Eased>> values;
  /// Its player's, if it has one.
  std::string name;

  bool PresentAt(double step) const {
    return step >= appeared_step && (gone_step == 0 || step < gone_step);
  }
  Position FeetAt(uint32_t step) const;
  /// `index` is into the kind's values.
  double ValueAt(size_t index, uint32_t step) const {
    return values[index].At(step).At(step, kind->values[index].ease);
  }
  int32_t HpAt(uint32_t step) const {
    return static_cast<int32_t>(std::clamp<double>(ValueAt(kHpValue, step), INT32_MIN, INT32_MAX));
  }
  int32_t MaxHpAt(uint32_t step) const {
    if (kind->max_hp_value == 0) return kind->max_hp;
    return static_cast<int32_t>(
        std::clamp<double>(ValueAt(kind->max_hp_value, step), 1, INT32_MAX));
  }
};

/// Something that a snapshot told of. Each is told once.
struct Happening {
  enum class Type : uint8_t { kAppeared, kEntered, kEvent, kRemoved, kOutOfView };

  Type type = Type::kAppeared;
  uint32_t step = 0;
  /// Valid until the next snapshot.
  const RemoteEntity* entity = nullptr;
  /// Of kEntered.
  uint8_t layer = 0;
  Playback playback;
  /// Of kEvent: an index into the kind's events, and the number that it carries.
  uint32_t event = 0;
  float value = 0;

  /// The state that was entered, the event, or else the kind.
  const std::string& name() const;
};

/// A Happening that has been kept until it is drawn. The names last as long as the scene.
struct SceneEvent {
  Happening::Type type = Happening::Type::kAppeared;
  uint32_t step = 0;
  uint32_t entity = 0;
  const Catalog::Kind* kind = nullptr;
  uint8_t layer = 0;
  /// The state that was entered, the event, or else the kind.
  const std::string* name = nullptr;
  /// The number that an event carries.
  float value = 0;
};

/// A client's copy of the part of a room that it can see.
class Replica {
 public:
  /// The catalog must outlive it.
  explicit Replica(const Catalog& catalog) : catalog_(&catalog) {}

  /// Applies a snapshot that is newer than step(). False if it is inconsistent, after which the
  /// replica is safe to read but no longer right.
  [[nodiscard]] bool Apply(uint32_t step, Words records);

  /// Of the newest snapshot.
  uint32_t step() const { return step_; }
  /// What that snapshot told, in order of step.
  const std::vector<Happening>& happenings() const { return happenings_; }

  /// By slot. Includes those that went in the last 2 s.
  const std::unordered_map<uint32_t, RemoteEntity>& entities() const { return entities_; }
  /// Null if it is not present now.
  const RemoteEntity* Find(uint32_t id) const;
  const RemoteEntity* own() const;
  /// The room's own machine.
  const RemoteEntity* room() const;

 private:
  /// Bounds the memory that a server can make a client hold.
  static constexpr size_t kMostValuesHeld = size_t{4} * kMostSlots;

  void ApplyBlock(WordReader& in);
  RemoteEntity* Appear(uint32_t slot, uint32_t step, const AppearRecord& record);
  bool Play(RemoteEntity& entity, uint32_t step, PlaybackRecord record);
  void Forget();
  const RemoteEntity* PresentIn(std::optional<uint32_t> slot) const;

  const Catalog* catalog_;
  uint32_t step_ = 0;
  std::unordered_map<uint32_t, RemoteEntity> entities_;
  std::vector<Happening> happenings_;
  std::set<uint32_t> gone_slots_;
  /// Those whose slots the last snapshot gave to others, for its happenings to point to.
  std::list<RemoteEntity> replaced_;
  std::optional<uint32_t> own_slot_;
  std::optional<uint32_t> room_slot_;
  size_t values_held_ = 0;
};

}  // namespace statecraft
