// The C API's calls about the room: its machine, its commands, its members and other rooms.
#include "client/bindings/c_client.h"

namespace sc = statecraft;
using sc::Joined;

namespace {

static_assert(static_cast<int>(sc::Catalog::Command::Takes::kText) == SC_TAKES_TEXT);

const sc::Catalog::Command* CommandAt(const sc_client* client, int32_t index) {
  return Joined(client) != nullptr ? sc::ItemOf(Joined(client)->catalog().commands, index)
                                   : nullptr;
}

const sc::EntityPose* RoomOf(const sc_client* client) {
  return client != nullptr && client->room ? &*client->room : nullptr;
}

}  // namespace

int32_t sc_command_at(const sc_client* client, int32_t index, sc_command* out) {
  const sc::Catalog::Command* it = CommandAt(client, index);
  if (it == nullptr || out == nullptr) return 0;
  sc::WriteToCaller(out, client->sizes.command,
                    {it->name.c_str(), it->least, it->most, static_cast<int32_t>(it->takes),
                     static_cast<int32_t>(it->choices.size())});
  return 1;
}

const char* sc_command_choice(const sc_client* client, int32_t index, int32_t choice) {
  const sc::Catalog::Command* command = CommandAt(client, index);
  const std::string* name = command != nullptr ? sc::ItemOf(command->choices, choice) : nullptr;
  return name != nullptr ? name->c_str() : nullptr;
}

void sc_send_command(sc_client* client, const char* name, const char* argument) {
  sc::Guard(client, [&] { client->udp->client().Command(sc::TextOf(name), sc::TextOf(argument)); });
}

const char* sc_map(const sc_client* client) {
  return Joined(client) != nullptr ? Joined(client)->catalog().map.c_str() : "";
}

int32_t sc_room_layer(const sc_client* client, int32_t layer, sc_layer* out) {
  return sc::LayerOf(client, RoomOf(client), layer, out);
}

int32_t sc_room_value(const sc_client* client, const char* name, double* out) {
  return sc::ValueOf(RoomOf(client), name, out);
}

int32_t sc_member_at(const sc_client* client, int32_t index, sc_member* out) {
  const sc::RosterMember* it =
      Joined(client) != nullptr ? sc::ItemOf(Joined(client)->bulletin().roster(), index) : nullptr;
  if (it == nullptr || out == nullptr) return 0;
  sc::WriteToCaller(out, client->sizes.member,
                    {it->name.c_str(), it->entity, it->spectator ? 1 : 0, it->away ? 1 : 0});
  return 1;
}

int32_t sc_listed(const sc_client* client, int32_t index, sc_listed_room* out) {
  if (client == nullptr || client->failed || out == nullptr) return 0;
  const auto& rooms = client->udp->client().bulletin().rooms();
  const sc::ListedRoom* it = rooms ? sc::ItemOf(*rooms, index) : nullptr;
  if (it == nullptr) return 0;
  sc::WriteToCaller(out, client->sizes.listed_room,
                    {it->name.c_str(), it->state.c_str(), static_cast<int32_t>(it->players),
                     static_cast<int32_t>(it->seats), it->locked ? 1 : 0});
  return 1;
}

int32_t sc_saved(const sc_client* client, const char* name, double* out) {
  if (Joined(client) == nullptr || out == nullptr) return 0;
  const auto& saved = Joined(client)->bulletin().saved();
  const int32_t index = sc::IndexOf(saved, name, [](const auto& it) { return it.first; });
  if (index >= 0) *out = std::next(saved.begin(), index)->second;
  return index >= 0 ? 1 : 0;
}
