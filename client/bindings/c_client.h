// What is behind the C API's handle.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "client/bindings/c_poses.h"
#include "client/bindings/c_structs.h"
#include "client/display/input_map.h"
#include "client/display/view.h"
#include "client/native/profile.h"
#include "client/native/udp_client.h"
#include "shared/base/text.h"

struct sc_client {  // NOLINT(readability-identifier-naming)
  sc_sizes sizes{};
  std::optional<statecraft::Profile> profile;
  std::optional<statecraft::UdpClient> udp;
  /// Set once something has thrown.
  bool failed = false;
  std::array<char, 512> failure{};
  std::vector<statecraft::EntityPose> poses;
  statecraft::EventQueue events;
  std::optional<statecraft::EntityPose> room;
  bool wants_art = false;
  /// Of the present scene.
  std::optional<statecraft::View> view;
  std::optional<statecraft::InputMap> keys;
  uint32_t keys_scene = 0;
  statecraft::Vec2 aim_stick;
  /// The texts of the last event.
  statecraft::ChatLine chat;
  /// The last parameter that was asked for as text.
  std::string content;
};

namespace statecraft {

inline std::string TextOf(const char* text) { return text != nullptr ? text : ""; }

// Runs `work` if the client is sound, and ends the client if that throws.
template <typename Work>
void Guard(sc_client* client, Work work) noexcept {
  if (client == nullptr || client->failed) return;
  try {
    work();
  } catch (const std::exception& error) {
    client->failed = true;
    client->poses.clear();
    client->room.reset();
    client->view.reset();
    const std::string_view what =
        std::string_view(error.what()).substr(0, client->failure.size() - 1);
    std::ranges::copy(what, client->failure.begin());
  }
}

// Null until it has joined.
inline const Client* Joined(const sc_client* client) {
  return client != nullptr && !client->failed && client->udp->client().joined()
             ? &client->udp->client()
             : nullptr;
}

template <typename Things>
int32_t IndexOf(const Things& things, const char* name, auto name_of) noexcept {
  try {
    const std::string wanted = Fold(TextOf(name));
    const auto found =
        std::ranges::find(things, wanted, [&](const auto& it) { return Fold(name_of(it)); });
    return found == things.end() ? -1 : static_cast<int32_t>(std::distance(things.begin(), found));
  } catch (const std::bad_alloc&) {
    return -1;
  }
}

/// These give 0 if there is no such pose, layer or value.
inline int32_t LayerOf(const sc_client* client, const EntityPose* pose, int32_t layer,
                       sc_layer* out) {
  if (pose == nullptr || out == nullptr || layer < 0 || layer >= std::ssize(pose->entity->layers))
    return 0;
  WriteToCaller(out, client->sizes.layer, ToC(LayerAt(*pose->entity, layer, pose->step)));
  return 1;
}

inline int32_t ValueOf(const EntityPose* pose, const char* name, double* out) {
  if (pose == nullptr || out == nullptr) return 0;
  const int32_t value =
      IndexOf(pose->entity->kind->values, name, [](const Catalog::Value& it) { return it.name; });
  if (value >= 0) *out = ShownValue(*pose->entity, value, pose->step);
  return value >= 0 ? 1 : 0;
}

/// Gives 1, for a call that has found what it was asked for, unless there is nowhere to put that.
template <typename Struct>
int32_t Answer(Struct* out, uint32_t their_size, const Struct& ours) {
  if (out != nullptr) WriteToCaller(out, their_size, ours);
  return out != nullptr ? 1 : 0;
}

/// Null if the index is out of range.
template <typename List>
const List::value_type* ItemOf(const List& list, int32_t index) {
  return index >= 0 && index < std::ssize(list) ? &list[index] : nullptr;
}

}  // namespace statecraft
