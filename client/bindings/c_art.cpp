// The C API's calls about the map, the art and what to draw.

#include "client/bindings/c_client.h"

namespace sc = statecraft;

namespace {

static_assert(static_cast<int>(sc::DrawList::Sprite::Form::kEllipse) == SC_ELLIPSE);
static_assert(static_cast<int>(sc::Scenery::Outline::Type::kLow) == SC_LOW);

const sc::View* ViewOf(const sc_client* client) {
  return client != nullptr && client->view ? &*client->view : nullptr;
}

sc_sprite SpriteForC(const sc::DrawList::Sprite& it) {
  const sc::Scenery::Picture none{.image = 1};
  const sc::Scenery::Picture& source = it.picture != nullptr ? *it.picture : none;
  return {static_cast<int32_t>(it.form),
          static_cast<int32_t>(source.image - 1),
          source.x,
          source.y,
          source.width,
          source.height,
          it.centre.x,
          it.centre.y,
          it.size.x,
          it.size.y,
          it.angle,
          it.colour};
}

}  // namespace

const void* sc_image(const sc_client* client, int32_t index, int32_t* size) {
  if (ViewOf(client) == nullptr || index < 0 ||
      std::cmp_greater_equal(index, sc::Joined(client)->catalog().images))
    return nullptr;
  const std::string& png = sc::Joined(client)->assets()[index + 1];
  if (size != nullptr) *size = static_cast<int32_t>(png.size());
  return png.data();
}

int32_t sc_draw(sc_client* client, int32_t width, int32_t height, sc_sprite* sprites,
                int32_t capacity) {
  int32_t count = 0;
  sc::Guard(ViewOf(client) != nullptr && width > 0 && height > 0 ? client : nullptr, [&] {
    const sc::DrawList& list = client->view->Compose(
        {static_cast<float>(width), static_cast<float>(height)}, sc::Clock::now());
    count = static_cast<int32_t>(list.sprites.size());
    for (int32_t i = 0; sprites != nullptr && i < std::min(count, capacity); ++i) {
      const sc_sprite sprite = SpriteForC(list.sprites[i]);
      sc::WriteBytesToCaller(
          reinterpret_cast<char*>(sprites) + static_cast<size_t>(i) * client->sizes.sprite,
          client->sizes.sprite, &sprite, sizeof sprite);
    }
  });
  return count;
}

int32_t sc_label_at(const sc_client* client, int32_t index, sc_label* out) {
  const sc::DrawList::Label* it =
      ViewOf(client) != nullptr ? sc::ItemOf(ViewOf(client)->list().labels, index) : nullptr;
  return it != nullptr
             ? sc::Answer(out, client->sizes.label,
                          {it->text.c_str(), it->at.x, it->at.y, it->colour, it->large ? 1 : 0})
             : 0;
}

int32_t sc_get_scenery(const sc_client* client, sc_scenery* out) {
  const sc::View* view = ViewOf(client);
  if (view == nullptr || out == nullptr) return 0;
  const sc::Vec2 size = sc::Joined(client)->catalog().map_size;
  const sc::Box seen = view->camera().view();
  sc::WriteToCaller(
      out, client->sizes.scenery,
      {size.x, size.y, view->scenery().pixels_per_metre, seen.low.x, seen.low.y, seen.high.x,
       seen.high.y, view->scenery().background << 8 | 0xFF, view->has_tile_art() ? 1 : 0});
  return 1;
}

int32_t sc_solid_at(const sc_client* client, int32_t index, sc_solid* out) {
  const sc::Scenery::Outline* it =
      ViewOf(client) != nullptr ? sc::ItemOf(ViewOf(client)->scenery().solids, index) : nullptr;
  if (it == nullptr || out == nullptr) return 0;
  sc_solid solid{.type = static_cast<int32_t>(it->type)};
  for (const sc::Vec2 corner : it->corners) {
    solid.x[solid.corner_count] = corner.x;
    solid.y[solid.corner_count++] = corner.y;
  }
  sc::WriteToCaller(out, client->sizes.solid, solid);
  return 1;
}
