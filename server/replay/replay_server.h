#pragma once

#include <map>
#include <memory>

#include "server/connections/connection_table.h"
#include "server/connections/worker_task.h"
#include "server/recording/recording.h"
#include "server/stream/snapshot_stream.h"

namespace statecraft {

/// Shows a recording to ordinary clients, each of which has a playhead of its own.
class ReplayServer final : public WorkerTask, private ConnectionTable::Listener {
 public:
  static constexpr size_t kMostViewers = 64;

  ReplayServer(ListenerState& listener_state, Recording& recording, DatagramSink& sink)
      : listener_state_(listener_state),
        recording_(recording),
        connections_(listener_state, 0, sink, *this) {}

  void Receive(std::span<uint8_t> datagram, const Route& route, Time now) override;
  const Counters& counters() override { return connections_.Totals(); }
  void Advance(Time now) override;
  Time NextDue() const override;
  void Stop(Time now) override {
    connections_.CloseAll(now);
    RemoveDeparted();
  }

 private:
  struct Viewer {
    SnapshotStream stream;
    /// In steps.
    double position = 0;
    float speed = 1;
    bool paused = false;
    /// Whether it is to be sent a new manifest, and start from a keyframe.
    bool cuts = true;
    size_t entry = 0;
    /// Null until the entry's keyframe has been sent.
    std::shared_ptr<const wire::Stretch> stretch;
    int next_frame = 0;
    std::vector<uint32_t> characters;
    uint32_t focus = 0;
  };

  void OnJoinRequest(ClientConnection& connection, const JoinRequest& request, Time now) override;
  void OnInput(ClientConnection& connection, const wire::Input& input, Time now) override;
  void OnMessage(ClientConnection& connection, const wire::ClientMessage& message,
                 Time now) override;
  void RemoveDeparted();

  /// Returns why not, if it is refused.
  std::string Obey(Viewer& viewer, const CommandText& text) const;
  void Play(Viewer& viewer, Duration elapsed, Time now);
  /// False if there is none that is due.
  bool SendNextFrame(Viewer& viewer);
  /// With no frame, it only says how it is playing.
  void Show(Viewer& viewer, const wire::Frame* frame) const;

  ListenerState& listener_state_;
  Recording& recording_;
  ConnectionTable connections_;
  /// By connection id.
  std::map<uint32_t, Viewer> viewers_;
  Time advanced_at_;
};

}  // namespace statecraft
