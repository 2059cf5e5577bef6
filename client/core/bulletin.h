#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/named_values.h"

namespace statecraft {

/// A notice from the server has no name.
struct ChatLine {
  std::string name;
  std::string text;
  /// The game or its host has said it.
  bool announcement = false;
};

struct CommandAnswer {
  std::string command;
  /// Empty if it was accepted.
  std::string refusal;
};

/// What a script has sent to this player.
struct ScriptMessage {
  std::string name;
  Value value;
};

struct RosterMember {
  std::string name;
  /// Its character's id, or 0.
  uint32_t entity = 0;
  bool spectator = false;
  /// Silent, with the seat being kept.
  bool away = false;
};

struct ListedRoom {
  std::string name;
  uint32_t players = 0;
  uint32_t seats = 0;
  bool locked = false;
  /// Of the room's own machine.
  std::string state;
};

/// What a server has told a client in words and lists. All of its text is plain.
class Bulletin {
 public:
  /// These are for the client to call.
  void Add(ChatLine line);
  void Add(CommandAnswer answer);
  void Add(ScriptMessage message);
  /// It is ignored if the server has sent more than a client holds.
  void SetContent(uint32_t entity, const std::string& name, Value value);
  void ForgetContents(uint32_t entity);
  void ForgetContents() {
    contents_.clear();
    content_bytes_ = 0;
  }
  void set_saved_content(const std::string& name, Value value) {
    saved_contents_[name] = std::move(value);
  }
  void set_roster(std::vector<RosterMember> roster) { roster_ = std::move(roster); }
  void set_rooms(std::vector<ListedRoom> rooms) { rooms_ = std::move(rooms); }
  void set_saved(const std::string& name, double value) { saved_[name] = value; }

  /// For a caller that takes none, the oldest give way.
  std::optional<ChatLine> TakeChat();
  std::optional<CommandAnswer> TakeAnswer();
  std::optional<ScriptMessage> TakeMessage();

  /// An entity's shared text and tables, by the names in its kind's `contents`. They come reliably,
  /// a moment after the entity does.
  const NamedValues& ContentsOf(uint32_t entity) const;
  const std::vector<RosterMember>& roster() const { return roster_; }
  const std::optional<std::vector<ListedRoom>>& rooms() const { return rooms_; }
  /// The player's saved parameters that this client has been told are in the store.
  const std::map<std::string, double>& saved() const { return saved_; }
  /// The same for text and tables.
  const NamedValues& saved_contents() const { return saved_contents_; }

 private:
  std::list<ChatLine> chat_;
  std::list<CommandAnswer> answers_;
  std::vector<RosterMember> roster_;
  std::optional<std::vector<ListedRoom>> rooms_;
  std::map<std::string, double> saved_;
  NamedValues saved_contents_;
  std::list<ScriptMessage> messages_;
  std::map<uint32_t, NamedValues> contents_;
  size_t content_bytes_ = 0;
};

}  // namespace statecraft
