#include "client/core/bulletin_reader.h"

#include "proto/connection.pb.h"
#include "shared/base/text.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace {

constexpr size_t kMostListed = 8192;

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
  } else {
    return false;
  }
  return true;
}

}  // namespace statecraft
