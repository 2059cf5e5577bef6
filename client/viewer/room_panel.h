#pragma once

#include <array>
#include <map>
#include <string>

#include "client/display/panels.h"
#include "shared/transport/limits.h"

namespace statecraft {

/// The room's own state and parameters, and a control for each of the game's commands.
class RoomPanel {
 public:
  void Draw(Client& client, const Panels& panels);

 private:
  void DrawCommand(Client& client, const Catalog::Command& command);

  /// What is about to be sent, by command.
  std::map<std::string, double> numbers_;
  std::map<std::string, std::array<char, kLongestChat + 1>> drafts_;
};

}  // namespace statecraft
