#pragma once

#include <map>
#include <memory>

#include "server/host/station.h"
#include "server/recording/film.h"

namespace statecraft {

/// Shows a recording to ordinary clients, each of which has a playhead of its own.
class Cinema final : public Station, private Switchboard::Listener {
 public:
  static constexpr size_t kMostViewers = 64;

  /// The reception is for one worker.
  Cinema(Reception& reception, Film& film, DatagramSink& sink)
      : reception_(reception), film_(film), switchboard_(reception, 0, sink, *this) {}

  Switchboard& switchboard() override { return switchboard_; }
  void Advance(Time now) override;
  Time NextDue() const override;
  void Stop(Time now) override { switchboard_.CloseAll(now); }

 private:
  struct Viewer {
    /// In steps.
    double position = 0;
    float speed = 1;
    bool paused = false;
    /// Whether it is to be sent a new manifest, and start from a keyframe.
    bool cuts = true;
    size_t shot = 0;
    /// Null until the shot's keyframe has been sent.
    std::shared_ptr<const wire::Stretch> stretch;
    int next_frame = 0;
    std::vector<uint32_t> characters;
    uint32_t focus = 0;
  };

  void OnApplicant(Peer& peer, const Applicant& applicant, Time now) override;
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

  Reception& reception_;
  Film& film_;
  Switchboard switchboard_;
  std::map<Peer*, Viewer> viewers_;
  Time advanced_at_;
};

}  // namespace statecraft
