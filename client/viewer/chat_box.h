#pragma once

#include <array>
#include <deque>

#include "client/core/client.h"

namespace statecraft {

/// The last few lines of chat, and the field to type one in.
class ChatBox {
 public:
  /// One that `prints` also writes each line to standard error.
  explicit ChatBox(bool prints) : prints_(prints) {}

  bool typing() const { return typing_; }
  void Open() { typing_ = opening_ = true; }
  void Close() { typing_ = false; }

  void Draw(Client& client, Time now);

 private:
  struct Line {
    ChatLine chat;
    Time heard_at;
  };

  bool prints_;
  std::deque<Line> lines_;
  std::array<char, kLongestChat + 1> draft_{};
  bool typing_ = false;
  bool opening_ = false;
};

}  // namespace statecraft
