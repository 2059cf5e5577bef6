#pragma once

// What a client draws at this moment: each entity at its own clock, and events as they come due.

#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "client/core/client.h"
#include "client/replica/pose.h"

namespace statecraft {

struct EntityPose {
  const RemoteEntity* entity = nullptr;
  /// The step that it is drawn at. LayerAt gives its other layers for the same one.
  double step = 0;
  BodyPose body;
  /// The first layer.
  LayerPose layer;
  int32_t hp = 0;
  int32_t max_hp = 0;
};

/// Fills `poses` with every entity that is on show, in no particular order, but for the room's own.
/// They last until the client next receives or updates. The own character's may be predicted.
void SampleScene(const Client& client, std::vector<EntityPose>& poses);

/// The room's own machine, if the game has one and it has been heard of.
std::optional<EntityPose> SampleRoom(const Client& client);

/// Holds happenings back until the clock that draws their entity gets to them, so that a sound or a
/// spark comes with the picture.
class EventQueue {
 public:
  /// Call from ClientOptions::on_snapshot.
  void Collect(const Client& client);
  std::optional<SceneEvent> Next(const Client& client);

 private:
  /// For a caller that never takes any, the oldest give way.
  static constexpr size_t kMostKept = 65'536;

  void DropStale(const Client& client);

  uint32_t scene_ = 0;
  uint64_t next_predicted_ = 0;
  std::deque<SceneEvent> own_;
  std::deque<SceneEvent> others_;
};

}  // namespace statecraft
