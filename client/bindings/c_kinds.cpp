// The C API's calls about the game's kinds and their clips, for tools that make assets from them.
#include "client/bindings/c_client.h"

namespace sc = statecraft;

namespace {

const sc::Catalog::Kind* KindAt(const sc_client* client, int32_t index) {
  return sc::Joined(client) != nullptr ? sc::ItemOf(sc::Joined(client)->catalog().kinds, index)
                                       : nullptr;
}

const sc::Catalog::Clip* ClipAt(const sc_client* client, int32_t kind, int32_t index) {
  return KindAt(client, kind) != nullptr ? sc::ItemOf(KindAt(client, kind)->clips, index) : nullptr;
}

int32_t FramesInTag(const sc::Catalog::Clip& clip) {
  return static_cast<int32_t>((clip.first_shown.empty() ? clip.frame_ms : clip.first_shown).size());
}

}  // namespace

int32_t sc_kind_at(const sc_client* client, int32_t index, sc_kind* out) {
  const sc::Catalog::Kind* it = KindAt(client, index);
  if (it == nullptr) return 0;
  return sc::Answer(
      out, client->sizes.kind,
      {it->name.c_str(), it->size.x, it->size.y, static_cast<int32_t>(it->layers.size()),
       static_cast<int32_t>(it->clips.size()), it->is_room ? 1 : 0});
}

const char* sc_layer_name(const sc_client* client, int32_t kind, int32_t layer) {
  const sc::Catalog::Layer* it =
      KindAt(client, kind) != nullptr ? sc::ItemOf(KindAt(client, kind)->layers, layer) : nullptr;
  return it != nullptr ? it->name.c_str() : nullptr;
}

int32_t sc_clip_at(const sc_client* client, int32_t kind, int32_t index, sc_clip* out) {
  const sc::Catalog::Clip* it = ClipAt(client, kind, index);
  return it != nullptr ? sc::Answer(out, client->sizes.clip, {it->name.c_str(), FramesInTag(*it)})
                       : 0;
}

int32_t sc_frame_at(const sc_client* client, int32_t kind, int32_t clip, int32_t index,
                    sc_frame* out) {
  const sc::Catalog::Clip* it = ClipAt(client, kind, clip);
  if (it == nullptr || index < 0 || index >= FramesInTag(*it)) return 0;
  const size_t shown = it->first_shown.empty() ? index : it->first_shown[index];
  const sc::Scenery::Picture none;
  const sc::Scenery::Picture* picture = &none;
  if (client->view) {
    const sc::Scenery::Sprites& sprites = client->view->scenery().sprites[kind];
    if (!sprites.clips.empty() && !sprites.clips[clip].empty())
      picture = &sprites.frames[sprites.clips[clip][shown]];
  }
  const sc::Box& place = picture->place;
  return sc::Answer(
      out, client->sizes.frame,
      {it->frame_ms[shown], static_cast<int32_t>(picture->image) - 1, picture->x, picture->y,
       picture->width, picture->height, place.low.x, place.low.y, place.Size().x, place.Size().y});
}
