// The words and figures that go with a frame, for any renderer.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/core/menus.h"
#include "client/display/view.h"

namespace statecraft {

/// A line of a panel.
struct Gauge {
  enum class Type : uint8_t { kText, kHealth, kCooling, kReady };

  std::string text;
  Type type = Type::kText;
  /// How full its bar is, from 0 to 1.
  float share = 0;
};

struct ScoreRow {
  /// With "(away)" or "(watching)".
  std::string name;
  /// Each is empty if the player is out of view, and the team if all in view are on one.
  std::string score;
  std::string team;
  bool own = false;
};

/// What the panels around the map say.
struct Panels {
  /// Of the character that is followed: its name, and its health, score, cooldowns and shared
  /// values.
  std::optional<std::string> character;
  std::vector<Gauge> gauges;
  /// The highest first.
  std::vector<ScoreRow> scores;
  /// Of the room's own machine.
  std::vector<std::string> room_states;
  std::vector<std::string> room_values;
  /// Of a recording: "0:12 of 3:40, at 1x".
  std::string playhead;
  bool shows_commands = false;
  /// What to say over everything, if anything.
  std::string notice;
  std::vector<Menu> menus;
};

class PanelReader {
 public:
  /// Call after the view has composed a frame.
  Panels Read(const Client& client, const View& view);

 private:
  void AddGauge(const EntityPose& pose, size_t index, std::vector<Gauge>& gauges);

  /// By value: the longest that a cooldown has been seen to have left, which is its length.
  std::vector<double> longest_;
};

/// The next line for the chat: somebody's, a notice, or why a command was refused.
std::optional<ChatLine> TakeChatOrRefusal(Bulletin& bulletin);

}  // namespace statecraft
