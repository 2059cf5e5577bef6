#pragma once

#include "client/core/client.h"
#include "client/core/downloads.h"
#include "client/core/input_sender.h"
#include "client/core/link_conditioner.h"
#include "client/core/uplink.h"
#include "client/predictor/frame_clock.h"
#include "client/predictor/predictor.h"
#include "proto/connection.pb.h"
#include "proto/play.pb.h"

namespace statecraft {

/// All that is behind a Client: what it does with datagrams and time.
struct Client::State {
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
    /// If both the game and the client ask for it.
    std::unique_ptr<Predictor> predictor;
    uint32_t watched = 0;
    uint32_t carrier = 0;
    History<std::vector<Shape>> shapes;
  };

  State(Client& owner, ClientOptions its_options, DatagramSink& sink, AssetStore* its_store);

  void Receive(std::span<uint8_t> datagram, Time now);
  void Update(Time now);
  void Deliver(std::span<uint8_t> datagram, Time now);
  /// False if the message makes no sense at this point.
  bool OnMessage(wire::ServerMessage& message, Time now);
  void OnJoined(const wire::Joined& seat, Time now);
  void OnManifest(std::string_view manifest);
  void OnSnapshot(Bytes bytes, Time now);
  void Reconcile(Predictor& predictor);
  void OnReplayFrame(const wire::ReplayFrame& replay_frame, Time now);
  bool Apply(uint32_t step, Words records, Time now);
  /// What the drawing clocks go by: `now`, unless a recording plays at some other speed.
  Time DrawTime(Time now);
  void SendInput(Time now);
  uint32_t RecentLossPercent();

  Client& client;
  ClientOptions options;
  AssetStore* store;
  LinkConditioner conditioner;
  Uplink uplink;
  /// Reused, so that play allocates little.
  wire::Input input;
  wire::Snapshot snapshot;
  Bulletin bulletin;
  std::string player_id;
  /// The commands that have had no answer yet.
  Ring<std::string> asked;

  std::unique_ptr<Scene> scene;
  /// While its assets are coming.
  std::unique_ptr<Scene> next_scene;
  uint32_t scenes = 0;
  /// On the present connection.
  uint32_t manifests = 0;

  std::optional<Time> playing_since;
  Controls controls;
  InputSender inputs;
  FrameClock frame_clock;
  uint32_t applied_frames = 0;

  std::optional<Playhead> playhead;
  /// The last call of DrawTime, and what it gave.
  std::pair<Time, Time> draw_time;
  bool inspecting = false;
  Duration round_trip{};
  std::optional<Duration> step_lateness;
  /// The connection's totals when the loss was last worked out.
  std::pair<uint64_t, uint64_t> counted;
  double loss = 0;
};

}  // namespace statecraft
