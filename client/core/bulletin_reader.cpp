#include "client/core/bulletin_reader.h"

#include "proto/connection.pb.h"
#include "shared/base/text.h"
#include "shared/protocol/values.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace {

constexpr size_t kMostListed = 8192;
constexpr size_t kMostSavedContents = 512;

std::string NameOf(const std::string& text) { return Printable(text.substr(0, kLongestName)); }
std::string LineOf(const std::string& text) { return Printable(text.substr(0, kLongestChat)); }

}  // namespace

bool ReadIntoBulletin(const wire::ServerMessage& message, Bulletin& bulletin) {
  if (message.has_chat()) {
    const auto& chat = message.chat();
    bulletin.Add(ChatLine{NameOf(chat.name()), LineOf(chat.text()), chat.announcement()});
  } else if (message.has_answer()) {
    bulletin.Add(
        CommandAnswer{NameOf(message.answer().command()), LineOf(message.answer().refusal())});
  } else if (message.has_roster()) {
    std::vector<RosterMember> roster;
    for (const wire::Roster::Member& it : message.roster().members()) {
      if (roster.size() < kMostListed)
        roster.push_back({NameOf(it.name()), it.entity(), it.spectator(), it.away()});
    }
    bulletin.set_roster(std::move(roster));
  } else if (message.has_rooms()) {
    std::vector<ListedRoom> rooms;
    for (const wire::RoomList::Room& it : message.rooms().rooms()) {
      if (rooms.size() < kMostListed)
        rooms.push_back(
            {NameOf(it.name()), it.players(), it.seats(), it.locked(), NameOf(it.state())});
    }
    bulletin.set_rooms(std::move(rooms));
  } else if (message.has_saved()) {
    for (const auto& [name, value] : message.saved().values()) {
      if (bulletin.saved().size() < kMostListed) bulletin.set_saved(LineOf(name), value);
    }
    for (const auto& [name, datum] : message.saved().contents()) {
      const std::optional<Value> value = Decode(datum);
      if (value && bulletin.saved_contents().size() < kMostSavedContents)
        bulletin.set_saved_content(LineOf(name), *value);
    }
  } else if (message.has_contents()) {
    for (const uint32_t entity : message.contents().gone()) bulletin.ForgetContents(entity);
    for (const wire::Contents::Change& it : message.contents().changes()) {
      if (const std::optional<Value> value = Decode(it.value()))
        bulletin.SetContent(it.entity(), LineOf(it.name()), *value);
    }
  } else if (message.has_script_message()) {
    if (const std::optional<Value> value = Decode(message.script_message().value()))
      bulletin.Add(ScriptMessage{NameOf(message.script_message().name()), *value});
  } else {
    return false;
  }
  return true;
}

}  // namespace statecraft
