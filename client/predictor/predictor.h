#pragma once

#include <map>
#include <optional>

#include "client/predictor/event_ledger.h"
#include "client/predictor/stage.h"
#include "client/replica/pose.h"
#include "client/replica/prediction_figures.h"
#include "shared/base/ring.h"

namespace statecraft {

/// Runs a client's own character ahead of the server, through one scene. On each snapshot it goes
/// back to the server's state, plays the newer frames again, and smooths out any difference.
class Predictor {
 public:
  /// It stops when it is this many steps ahead of the newest snapshot.
  static constexpr int64_t kMostSteps = kStepsPerSecond;

  /// The frames that the server has not applied. Frame n has the number n - 1.
  using Frames = Ring<InputFrame>;

  /// The character as it is drawn. `entity` is like the replica's, but with predicted layers and
  /// values.
  struct Shown {
    RemoteEntity entity;
    double step = 0;
    BodyPose body;
  };

  /// Both must outlive it. Throws std::runtime_error if the catalog's rules are wrong.
  Predictor(const Catalog& catalog, const Replica& replica)
      : replica_(replica), rules_(catalog), stage_(rules_) {}

  /// Call for each snapshot that the replica has taken. If it has the character's state, `due` is
  /// the frame that was due in its step. Any words are safe.
  void OnSnapshot(std::optional<int64_t> due, Words changes, const Frames& frames);

  /// Predicts any new frames, and draws at `frame`. `own_clock` is for a character that the server
  /// steers.
  void Advance(const Frames& frames, double frame, double own_clock);

  /// Null while the character is not predicted.
  const Shown* shown() const { return drawn_ ? &shown_ : nullptr; }
  /// Where to draw a platform, so that it stays under the character. Nothing for any other entity.
  std::optional<BodyPose> PlatformPose(const RemoteEntity& entity) const;

  /// The character's states and events, each once. The oldest give way.
  const Ring<SceneEvent>& news() const { return news_; }
  /// The entity whose happenings in the last snapshot have gone to those, or 0.
  uint32_t id() const { return id_; }

  const PredictionFigures& figures() const { return figures_; }

 private:
  /// The character after one frame.
  struct Moment {
    Vec2 feet;
    float z = 0;
    Vec2 size;
    uint8_t facing = 0;
    bool steered = false;
    std::array<LayerPlayback, kMostLayers> layers;
  };

  struct Platform {
    /// Where it was last thought to be, and how far from that it is drawn.
    Vec2 feet;
    Vec2 error;
  };

  Moment& MomentAt(int64_t frame) {
    return moments_[static_cast<uint64_t>(frame) % moments_.size()];
  }
  void ApplyChanges(Words changes);
  void Tell(Happening happening);
  void Remember();
  void CatchUp(const Frames& frames);
  void Reconcile(const RemoteEntity& own, const PredictedKind& kind, int64_t due,
                 const Frames& frames);
  void ShowPredicted(double frame);
  void SmoothPlatforms(double step, float kept);
  Vec2 OutsideWalls(Vec2 from, Vec2 to, const BodyPose& body) const;

  const Replica& replica_;
  Rules rules_;
  Stage stage_;
  std::array<uint32_t, kMostOwnWords> words_{};
  /// The character that is predicted, or 0, and its kind.
  uint32_t id_ = 0;
  const Catalog::Kind* kind_ = nullptr;

  /// The frame of the newest snapshot, and the newest that has been predicted.
  int64_t base_ = 0;
  int64_t newest_ = 0;
  /// A frame's step is this much more than its number.
  int64_t offset_ = 0;
  std::array<Moment, 2 * kMostSteps + 8> moments_;

  EventLedger ledger_;
  Ring<SceneEvent> news_;
  PredictionFigures figures_;

  bool drawn_ = false;
  /// It has appeared or been teleported since it was last drawn.
  bool leapt_ = false;
  Shown shown_;
  double drawn_frame_ = 0;
  /// How far from the prediction it is drawn. It dies away.
  Vec2 error_;
  std::map<uint32_t, Platform> platforms_;
};

}  // namespace statecraft
