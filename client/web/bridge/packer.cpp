#include "client/web/bridge/packer.h"

#include <algorithm>

namespace statecraft {

Js Packer::Pack(const DrawList& list, const Camera& camera) {
  const Vec2 origin = camera.ToScreen({});
  Put(list.background, camera.zoom(), origin.x, origin.y, list.sprites.size());
  const Scenery::Picture none;
  for (const DrawList::Sprite& it : list.sprites) {
    const Scenery::Picture& picture = it.picture != nullptr ? *it.picture : none;
    const Box box = camera.ToScreen(it.centre, it.size);
    Put(it.form, std::max(picture.image, 1U) - 1, picture.x, picture.y, picture.width,
        picture.height, box.Centre().x, box.Centre().y, std::copysign(box.Size().x, it.size.x),
        std::copysign(box.Size().y, it.size.y), -it.angle, it.colour);
  }
  PutPaths(list, list.ground, camera);
  PutPaths(list, list.lines, camera);
  Put(list.labels.size());
  for (const DrawList::Label& it : list.labels) {
    const Vec2 at = camera.ToScreen(it.at);
    Put(at.x, at.y, it.colour, it.large);
    PutText(it.text);
  }
  return Result();
}

void Packer::PutPaths(const DrawList& list, std::span<const DrawList::Path> paths,
                      const Camera& camera) {
  Put(paths.size());
  for (const DrawList::Path& path : paths) {
    Put(path.colour, path.width, path.closed, path.count);
    for (const Vec2 point : list.PointsOf(path)) {
      const Vec2 at = camera.ToScreen(point);
      Put(at.x, at.y);
    }
  }
}

Js Packer::Pack(const Catalog& catalog, std::span<const EntityPose> poses) {
  Put(poses.size());
  for (const EntityPose& pose : poses) {
    const RemoteEntity& entity = *pose.entity;
    const Catalog::Kind& kind = *entity.kind;
    Put(&kind - catalog.kinds.data(), entity.id, entity.own, pose.body.feet[0], pose.body.feet[1],
        pose.body.feet[2], pose.body.size.x, pose.body.size.y, AngleOfFacing(pose.body.facing),
        pose.body.angle, pose.hp, pose.max_hp);
    PutText(entity.name);
    PutText(TeamAt(catalog, entity, pose.step));
    for (size_t index = 0; index < kind.layers.size(); ++index) {
      const LayerPose layer = index == 0 ? pose.layer : LayerAt(entity, index, pose.step);
      Put(layer.state - kind.layers[index].states.data(), layer.phase, layer.clip_count);
      for (const ClipPose& it : layer.clips())
        Put(it.clip - kind.clips.data(), it.weight, it.phase, it.frame, it.mirrored);
    }
    for (size_t index = 0; index < kind.values.size(); ++index)
      Put(ShownValue(entity, index, pose.step));
  }
  return Result();
}

Js Packer::Result() {
  Js result = ObjectOf({{"text", text_}});
  result.set("numbers", ViewOf(numbers_));
  // The memory stays as it is.
  numbers_.clear();
  text_.clear();
  return result;
}

}  // namespace statecraft
