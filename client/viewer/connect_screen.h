#pragma once

#include <array>
#include <string>

#include "client/session/session.h"

namespace statecraft {

/// The form for choosing a server, which also says why the last connection ended.
class ConnectScreen {
 public:
  /// Fills the form from `options`. `rooms` are offered to pick from.
  ConnectScreen(const SessionOptions& options, std::string message, std::vector<ListedRoom> rooms);

  /// True once the player asks to connect or for the list of rooms; `options` then has what they
  /// typed.
  bool Draw(SessionOptions& options);

 private:
  using Line = std::array<char, 256>;

  Line server_{};
  Line name_{};
  Line room_{};
  Line invite_{};
  Line password_{};
  bool spectate_;
  bool private_;
  std::vector<ListedRoom> rooms_;
  std::string message_;
};

/// What shows while connecting and downloading. True if the player cancels.
bool DrawJoining(Session& session);

}  // namespace statecraft
