// The C API's calls for playing by the window's key bindings.
#include <utility>

#include "client/bindings/c_client.h"

namespace sc = statecraft;

namespace {

bool HasKey(const sc_client* client, int32_t index) {
  return client != nullptr && client->keys && index >= 0 &&
         std::cmp_less(index, client->keys->key_count());
}

template <typename Use>
void WithKeys(sc_client* client, Use use) {
  sc::Guard(client != nullptr && client->keys ? client : nullptr,
            [&] { use(*client->keys, client->udp->client().controls()); });
}

}  // namespace

int32_t sc_key_at(const sc_client* client, int32_t index, sc_key* out) {
  if (!HasKey(client, index)) return 0;
  return sc::Answer(out, client->sizes.key,
                    {client->keys->key(index).c_str(), client->keys->action(index)});
}

void sc_set_key(sc_client* client, int32_t index, int32_t down) {
  WithKeys(HasKey(client, index) ? client : nullptr,
           [&](sc::InputMap& keys, sc::Controls& controls) {
             keys.SetKey(keys.key(index), down != 0, controls);
           });
}

void sc_set_pad(sc_client* client, float x, float y, float aim_x, float aim_y) {
  WithKeys(client, [&](sc::InputMap& keys, sc::Controls& controls) {
    keys.SetStick({x, y}, controls);
    // A stick at rest must not take the aim from the mouse.
    const sc::Vec2 aim{aim_x, aim_y};
    if (std::exchange(client->aim_stick, aim) != aim) keys.SetAimStick(aim, controls);
  });
}

void sc_set_pointer(sc_client* client, float x, float y, int32_t pressing) {
  WithKeys(client, [&](sc::InputMap& keys, sc::Controls& /*controls*/) {
    keys.SetPointer({x, y}, pressing != 0);
  });
}
