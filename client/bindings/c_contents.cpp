// The C API's calls for text and tables.
#include "client/bindings/c_client.h"

namespace {

const char* ContentNamed(sc_client* client, const statecraft::NamedValues& contents,
                         const char* name) {
  const int32_t index =
      statecraft::IndexOf(contents, name, [](const auto& it) { return it.first; });
  if (index < 0) return nullptr;
  statecraft::Guard(client,
                    [&] { client->content = ToText(std::next(contents.begin(), index)->second); });
  return client->failed ? nullptr : client->content.c_str();
}

const char* ContentOf(sc_client* client, const statecraft::EntityPose* pose, const char* name) {
  if (pose == nullptr) return nullptr;
  return ContentNamed(client, client->udp->client().bulletin().ContentsOf(pose->entity->id), name);
}

}  // namespace

const char* sc_entity_text(sc_client* client, int32_t index, const char* name) {
  return client != nullptr ? ContentOf(client, statecraft::ItemOf(client->poses, index), name)
                           : nullptr;
}

const char* sc_room_text(sc_client* client, const char* name) {
  return client != nullptr && client->room ? ContentOf(client, &*client->room, name) : nullptr;
}

const char* sc_saved_text(sc_client* client, const char* name) {
  const statecraft::Client* joined = statecraft::Joined(client);
  return joined != nullptr ? ContentNamed(client, joined->bulletin().saved_contents(), name)
                           : nullptr;
}
