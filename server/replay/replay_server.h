#pragma once

#include <map>
#include <memory>

#include "server/connections/worker_task.h"
#include "server/recording/recording.h"

namespace statecraft {

/// Shows a recording to ordinary clients, each of which has a playhead of its own.
class ReplayServer final : public WorkerTask, private ConnectionTable::Listener {
 public:
  static constexpr size_t kMostViewers = 64;

  /// The reception is for one worker.
  ReplayServer(ListenerState& listener_state, Recording& recording, DatagramSink& sink)
      : listener_state_(listener_state),
        recording_(recording),
        connections_(listener_state, 0, sink, *this) {}

  ConnectionTable& connections() override { return connections_; }
  void Advance(Time now) override;
  Time NextDue() const override;
  void Stop(Time now) override { connections_.CloseAll(now); }

 private:
  struct Viewer {
    /// In steps.
    double position = 0;
    float speed = 1;
    bool paused = false;
    /// Whether it is to be sent a new manifest, and start from a keyframe.
    bool cuts = true;
    size_t entry = 0;
    /// Null until the shot's keyframe has been sent.
    std::shared_ptr<const wire::Stretch> stretch;
    int next_frame = 0;
    std::vector<uint32_t> characters;
    uint32_t focus = 0;
  };

  void OnJoinRequest(Peer& peer, const JoinRequest& request, Time now) override;
  void OnInput(Peer& peer, const wire::Input& input, Time now) override;
  void OnMessage(Peer& peer, const wire::ClientMessage& message, Time now) override;
  void OnLeaving(Peer& peer, std::string_view why, Time now) override;

  /// Returns why not, if it is refused.
  std::string Obey(Viewer& viewer, const CommandText& text) const;
  void Play(Peer& peer, Viewer& viewer, Duration elapsed, Time now);
  /// False if there is none that is due.
  bool SendNextFrame(Peer& peer, Viewer& viewer);
  /// With no frame, it only says how it is playing.
  void Show(Peer& peer, Viewer& viewer, const wire::Frame* frame) const;

  ListenerState& listener_state_;
  Recording& recording_;
  ConnectionTable connections_;
  std::map<Peer*, Viewer> viewers_;
  Time advanced_at_;
};

}  // namespace statecraft
