#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/core/bulletin.h"
#include "client/core/downloads.h"
#include "client/core/input_sender.h"
#include "client/core/link_conditioner.h"
#include "client/core/uplink.h"
#include "client/replica/draw_clocks.h"
#include "client/replica/replica.h"
#include "shared/protocol/controls.h"
#include "shared/protocol/shapes.h"

namespace statecraft {

namespace wire {
class ReplayFrame;
}

/// Totals since connecting, but for the round trip.
struct LinkFigures {
  /// The latest; measured only while inspecting.
  Duration round_trip{};
  /// UDP payloads.
  uint64_t bytes_down = 0;
  uint64_t bytes_up = 0;
  /// Of the server's packets.
  uint64_t arrived = 0;
  uint64_t sent = 0;
};

/// Where a recording that is being shown has got to.
struct Playhead {
  /// 0 while paused.
  float speed = 1;
  uint32_t last_step = 0;
};

/// One player's part in a game, from the first hello to goodbye. It has no socket and no clock:
/// hand it datagrams, and call Update at least 30 times a second.
class Client {
 public:
  /// The sink must outlive it.
  Client(ClientOptions options, DatagramSink& sink);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Any bytes are safe. Decrypts them in place.
  void Receive(std::span<uint8_t> datagram, Time now);
  /// Takes the frames of input that are due, sends what is due, and moves the drawing clocks on.
  void Update(Time now);
  /// Says goodbye, if it is connected.
  void Leave() { Quit(Ending::Reason::kLeft, "left"); }
  /// Ends the connection from this side, unless it is over already.
  void Quit(Ending::Reason reason, std::string message) {
    uplink_.Quit(reason, std::move(message));
  }

  /// Whether it has had a seat, and its assets if it asked for them.
  bool joined() const { return scene_ != nullptr; }
  /// Counts the scenes so far. A new one begins with a change of map, a reload or a new connection,
  /// and replaces the catalog, the replica and the assets, with all that points into them.
  uint32_t scene() const { return scenes_; }
  /// The server has fallen silent. The last picture stays, while the client tries to get back.
  bool reconnecting() const { return uplink_.reconnecting(); }
  const std::optional<Ending>& ending() const { return uplink_.ending(); }
  bool spectating() const { return options_.spectate || playhead_; }
  /// The bytes that have arrived and the bytes in all, while assets are coming.
  std::optional<std::pair<size_t, size_t>> download_progress() const;

  Controls& controls() { return controls_; }
  /// These two do nothing without a seat.
  void Say(std::string_view text);
  /// For a spectator: follow the next player, or the one before.
  void Watch(bool backward);
  /// Sends one of the catalog's commands. Each gets one answer in the bulletin.
  void Command(std::string_view name, std::string_view argument = {});
  /// Chat, answers, the roster, the list of rooms and saves.
  Bulletin& bulletin() { return bulletin_; }
  const Bulletin& bulletin() const { return bulletin_; }

  /// Asks for shapes() and round trips, which cost some traffic.
  void set_inspecting(bool inspecting) { inspecting_ = inspecting; }
  LinkFigures figures() const;
  /// As of the newest snapshot, if ClientOptions asked.
  std::optional<Duration> step_lateness() const { return step_lateness_; }
  LinkConditioner& wire() { return wire_; }

  /// These need joined().
  const Catalog& catalog() const { return scene_->catalog; }
  const Replica& replica() const { return scene_->replica; }
  /// The compressed scenery and then each image, if ClientOptions asked for them.
  const std::vector<std::string>& assets() const { return scene_->downloads->contents(); }
  const std::string& room() const { return uplink_.room(); }
  /// Of a private room.
  const std::string& invite() const { return uplink_.invite(); }
  const std::string& player_id() const { return player_id_; }
  const DrawClocks& clocks() const { return scene_->clocks; }
  /// Entity ids, or 0: the one to point a camera at, and the one that its character stands on.
  uint32_t focus() const;
  uint32_t carrier() const { return scene_->carrier; }
  const History<std::vector<Shape>>& shapes() const { return scene_->shapes; }
  /// Nothing unless the server is showing a recording.
  const std::optional<Playhead>& playhead() const { return playhead_; }

  /// How many frames of input have been made, and how many the server has applied.
  uint32_t frames() const { return inputs_.newest(); }
  uint32_t applied_frames() const { return applied_frames_; }
  /// When the frame with this index was due. Needs frames() > 0.
  Time FrameTime(uint32_t frame) const { return *playing_since_ + frame * kStepDuration; }

 private:
  struct Messages;
  /// All that belongs to one manifest.
  struct Scene {
    Scene(std::string_view manifest, uint32_t its_epoch)
        : catalog(Catalog::Decode(manifest)), epoch(its_epoch) {}

    const Catalog catalog;
    /// Nothing once its connection has gone.
    std::optional<uint32_t> epoch;
    std::optional<Downloads> downloads;
    Replica replica{catalog};
    DrawClocks clocks;
    uint32_t watched = 0;
    uint32_t carrier = 0;
    History<std::vector<Shape>> shapes;
  };

  void Deliver(std::span<uint8_t> datagram, Time now);
  /// False if the message makes no sense at this point.
  bool OnMessage(wire::ServerMessage& message, Time now);
  void OnJoined(const wire::Joined& joined, Time now);
  void OnManifest(std::string_view manifest);
  void OnSnapshot(Bytes bytes, Time now);
  void OnReplayFrame(const wire::ReplayFrame& replay_frame, Time now);
  bool Apply(uint32_t step, Words records, Time now);
  /// What the drawing clocks go by: `now`, unless a recording plays at some other speed.
  Time DrawTime(Time now);
  void SendInput(Time now);
  uint32_t RecentLossPercent();

  ClientOptions options_;
  LinkConditioner wire_;
  Uplink uplink_;
  std::unique_ptr<Messages> messages_;
  Bulletin bulletin_;
  std::string player_id_;
  /// The commands that have had no answer yet.
  Ring<std::string> asked_;

  std::unique_ptr<Scene> scene_;
  /// While its assets are coming.
  std::unique_ptr<Scene> next_scene_;
  uint32_t scenes_ = 0;
  /// On the present connection.
  uint32_t manifests_ = 0;

  std::optional<Time> playing_since_;
  Controls controls_;
  InputSender inputs_;
  uint32_t applied_frames_ = 0;

  std::optional<Playhead> playhead_;
  /// The last call of DrawTime, and what it gave.
  std::pair<Time, Time> draw_time_;
  bool inspecting_ = false;
  Duration round_trip_{};
  std::optional<Duration> step_lateness_;
  /// The connection's totals when the loss was last worked out.
  std::pair<uint64_t, uint64_t> counted_;
  double loss_ = 0;
};

}  // namespace statecraft
