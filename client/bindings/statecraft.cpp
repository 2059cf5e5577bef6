#include "client/bindings/statecraft.h"

#include <new>
#include <utility>

#include "client/bindings/c_client.h"
#include "client/native/known_servers.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"

namespace sc = statecraft;
using sc::Guard;
using sc::Joined;
using sc::TextOf;

namespace {

static_assert(SC_LEFT + static_cast<int>(sc::Ending::Reason::kBadServer) == SC_BAD_SERVER);
static_assert(static_cast<int>(sc::Happening::Type::kOutOfView) == SC_OUT_OF_VIEW);

void Connect(sc_client& client, const sc_options& wanted) {
  const sc::HostPort server = sc::HostPort::Parse(TextOf(wanted.address));
  const std::filesystem::path folder =
      sc::StateFolder(sc::PathFromUtf8(TextOf(wanted.state_folder)));
  const std::string key = TextOf(wanted.server_key);
  sc::ClientOptions options{
      .name = TextOf(wanted.name),
      .room = TextOf(wanted.room),
      .make_private = wanted.make_private != 0,
      .invite = TextOf(wanted.invite),
      .spectate = wanted.spectate != 0,
      .lists_rooms = wanted.list_rooms != 0,
      .wants_roster = true,
      .password = TextOf(wanted.password),
      .token = TextOf(wanted.token),
      .player_key = client.profile.emplace(folder, TextOf(wanted.profile)).key(),
      .server_key = sc::KeyFromHex(sc::Trim(key)),
      .check_key = [=](const sc::Key& shown) { return sc::CheckPinnedKey(folder, server, shown); },
      .on_snapshot = [&client](sc::Client& it, sc::Time /*arrived*/) { client.events.Collect(it); },
      .predicts = wanted.no_prediction == 0};
  client.wants_art = wanted.art_folder != nullptr;
  if (client.wants_art)
    options.asset_cache = TextOf(wanted.art_folder).empty() ? sc::CacheFolder({}) / "assets"
                                                            : sc::PathFromUtf8(wanted.art_folder);
  if (!key.empty() && !options.server_key)
    throw std::runtime_error("the server's key must be 64 hex digits");
  client.udp.emplace(server, std::move(options), sc::UdpClient::Lookup::kInBackground);
}

const sc::EntityPose* PoseAt(const sc_client* client, int32_t index) {
  return client != nullptr ? sc::ItemOf(client->poses, index) : nullptr;
}

}  // namespace

const char* sc_version() { return STATECRAFT_VERSION; }

#undef sc_connect
sc_client* sc_connect(const sc_options* options) {
  return sc_connect_sized(options, &sc::kFirstSizes);
}

sc_client* sc_connect_sized(const sc_options* options, const sc_sizes* sizes) {
  std::unique_ptr<sc_client> client;
  try {
    client = std::make_unique<sc_client>();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  client->sizes = sc::ReadFromCaller(sizes, sizes != nullptr ? sizes->sizes : 0);
  Guard(client.get(), [&] {
    if (client->sizes.options == 0 || client->sizes.entity <= client->sizes.layer)
      throw std::runtime_error("sc_sizes does not hold the sizes of the structs");
    Connect(*client, sc::ReadFromCaller(options, client->sizes.options));
  });
  return client.release();
}

void sc_close(sc_client* client) { delete client; }

int32_t sc_poll(sc_client* client) {
  Guard(client, [&] {
    if (client->keys && client->view)
      client->keys->Update(client->view->camera(), client->view->focus_place(),
                           client->udp->client().controls());
    client->udp->Poll();
    sc::SampleScene(client->udp->client(), client->poses);
    client->room = sc::SampleRoom(client->udp->client());
    if (client->wants_art && Joined(client) != nullptr &&
        (!client->view || client->view->outdated()))
      client->view.emplace(*Joined(client));
    if (std::exchange(client->keys_scene, sc_scene(client)) != sc_scene(client))
      sc::InputMap::Renew(client->keys, Joined(client)->catalog(), client->udp->client().controls(),
                          [](const std::string&) { return true; });
  });
  if (client == nullptr || client->failed) return SC_FAILED;
  const sc::Client& it = client->udp->client();
  if (it.ending()) return SC_LEFT + static_cast<int32_t>(it.ending()->reason);
  return it.joined() ? SC_PLAYING : SC_CONNECTING;
}

const char* sc_message(const sc_client* client) {
  if (client == nullptr) return "there is no client";
  if (client->failed) return client->failure.data();
  const std::optional<sc::Ending>& ending = client->udp->client().ending();
  return ending ? ending->message.c_str() : "";
}

const char* sc_room(const sc_client* client) {
  return Joined(client) != nullptr ? Joined(client)->room().c_str() : "";
}

const char* sc_invite(const sc_client* client) {
  return Joined(client) != nullptr ? Joined(client)->invite().c_str() : "";
}

uint32_t sc_scene(const sc_client* client) {
  return Joined(client) != nullptr ? Joined(client)->scene() : 0;
}

int32_t sc_reconnecting(const sc_client* client) {
  return Joined(client) != nullptr && Joined(client)->reconnecting() ? 1 : 0;
}

int32_t sc_top_down(const sc_client* client) {
  return Joined(client) != nullptr && Joined(client)->catalog().top_down ? 1 : 0;
}

uint32_t sc_focus(const sc_client* client) {
  return Joined(client) != nullptr ? Joined(client)->focus() : 0;
}

int32_t sc_button(const sc_client* client, const char* name) {
  return Joined(client) != nullptr
             ? sc::IndexOf(Joined(client)->catalog().buttons, name, std::identity())
             : -1;
}

const char* sc_button_name(const sc_client* client, int32_t button) {
  const sc::Client* it = Joined(client);
  const std::string* name = it != nullptr ? sc::ItemOf(it->catalog().buttons, button) : nullptr;
  return name != nullptr ? name->c_str() : nullptr;
}

void sc_set_button(sc_client* client, int32_t button, int32_t down) {
  Guard(client, [&] { client->udp->client().controls().SetButton(button, down != 0); });
}

void sc_set_stick(sc_client* client, float x, float y) {
  Guard(client, [&] { client->udp->client().controls().SetStick({x, y}); });
}

void sc_set_aim(sc_client* client, float x, float y) {
  Guard(client, [&] { client->udp->client().controls().SetAim({x, y}); });
}

void sc_click(sc_client* client, float x, float y) {
  Guard(client, [&] { client->udp->client().controls().Click({x, y}); });
}

void sc_say(sc_client* client, const char* text) {
  Guard(client, [&] { client->udp->client().Say(TextOf(text)); });
}

void sc_watch(sc_client* client, int32_t direction) {
  Guard(client, [&] { client->udp->client().Watch(direction < 0); });
}

int32_t sc_entities(const sc_client* client, sc_entity* entities, int32_t capacity) {
  if (client == nullptr) return 0;
  const auto count = static_cast<int32_t>(client->poses.size());
  for (int32_t i = 0; entities != nullptr && i < std::min(count, capacity); ++i)
    sc::WriteToCaller(entities, i, client->sizes, sc::ToC(client->poses[i]));
  return count;
}

int32_t sc_entity_layer(const sc_client* client, int32_t index, int32_t layer, sc_layer* out) {
  return sc::LayerOf(client, PoseAt(client, index), layer, out);
}

int32_t sc_entity_value(const sc_client* client, int32_t index, const char* name, double* out) {
  return sc::ValueOf(PoseAt(client, index), name, out);
}

int32_t sc_next_event(sc_client* client, sc_event* out) {
  int32_t found = 0;
  Guard(out != nullptr ? client : nullptr, [&] {
    sc::Client& it = client->udp->client();
    if (const std::optional<sc::SceneEvent> event = client->events.Next(it)) {
      sc::WriteToCaller(out, client->sizes.event,
                        {event->name->c_str(), "", static_cast<int32_t>(event->type), event->entity,
                         event->step, event->layer, event->value});
      found = 1;
    } else if (std::optional<sc::ChatLine> line = it.bulletin().TakeChat()) {
      client->chat = std::move(*line);
      sc::WriteToCaller(out, client->sizes.event,
                        {client->chat.name.c_str(), client->chat.text.c_str(),
                         client->chat.announcement ? SC_ANNOUNCEMENT : SC_CHAT});
      found = 1;
    } else if (std::optional<sc::CommandAnswer> answer = it.bulletin().TakeAnswer()) {
      client->chat = {std::move(answer->command), std::move(answer->refusal)};
      sc::WriteToCaller(out, client->sizes.event,
                        {client->chat.name.c_str(), client->chat.text.c_str(), SC_ANSWER});
      found = 1;
    } else if (std::optional<sc::ScriptMessage> message = it.bulletin().TakeMessage()) {
      client->chat = {std::move(message->name), ToText(message->value)};
      sc::WriteToCaller(out, client->sizes.event,
                        {client->chat.name.c_str(), client->chat.text.c_str(), SC_MESSAGE});
      found = 1;
    }
  });
  return found;
}
