#include "server/recording/recording.h"

#include <cmath>
#include <map>
#include <stdexcept>

#include "proto/connection.pb.h"
#include "proto/manifest.pb.h"
#include "proto/recording.pb.h"
#include "server/recording/shared_files.h"
#include "server/replication/manifest.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

// A scene whose manifest is still to be given its commands.
struct Draft {
  wire::Manifest manifest;
  std::shared_ptr<MapPackage> package = std::make_shared<MapPackage>();
};

Draft ReadScene(wire::RecordedScene& scene, std::map<std::string, SharedMessage>& assets) {
  Draft draft;
  wire::ServerMessage message;
  bool sound = message.ParseFromString(scene.manifest()) &&
               draft.manifest.ParseFromString(message.manifest());
  std::vector<std::string> hashes = {draft.manifest.scenery().hash()};
  for (const auto* list : {&draft.manifest.images(), &draft.manifest.sounds()}) {
    for (const wire::Asset& asset : *list) hashes.push_back(asset.hash());
  }
  sound = sound && scene.assets_size() == std::ssize(hashes);
  for (int i = 0; sound && i < scene.assets_size(); ++i) {
    SharedMessage& asset = assets[hashes[i]];
    if (!scene.assets(i).empty())
      asset = std::make_shared<const std::string>(std::move(*scene.mutable_assets(i)));
    draft.package->assets.push_back(asset);
    sound = asset != nullptr;
  }
  if (!sound) throw std::runtime_error("the recording makes no sense");
  return draft;
}

}  // namespace

Recording::Recording(const std::filesystem::path& file) : reader_(file) {
  std::map<std::string, SharedMessage> assets;
  std::vector<Draft> scenes;
  wire::Chunk chunk;
  for (uint64_t offset = reader_.offset(); reader_.Next(chunk); offset = reader_.offset()) {
    if (chunk.has_opening()) room_ = Printable(chunk.opening().room().substr(0, kLongestName));
    if (chunk.has_scene()) {
      TakeInSharedFiles(chunk, file);
      scenes.push_back(ReadScene(*chunk.mutable_scene(), assets));
    }
    const wire::Stretch& stretch = chunk.stretch();
    if (stretch.frames().empty() || scenes.empty()) continue;
    const bool opens = index_.empty() || index_.back().package != scenes.back().package;
    if (opens && !stretch.has_keyframe()) throw std::runtime_error("the recording makes no sense");
    index_.push_back(
        {offset, scenes.back().package,
         stretch.has_keyframe() ? std::optional(stretch.keyframe().step()) : std::nullopt});
    last_step_ = stretch.frames().rbegin()->step();
  }
  fault_ = reader_.fault();
  if (index_.empty()) throw std::runtime_error(file.string() + " has nothing to show");

  const double seconds = std::ceil(static_cast<double>(last_step_) / kStepsPerSecond);
  controls_ = {{"pause"},
               {"play"},
               {"speed", CommandType::Takes::kFloat, {}, {0.25, 8}},
               {"seek", CommandType::Takes::kFloat, {}, {0, seconds}}};
  for (Draft& scene : scenes) {
    scene.manifest.clear_commands();
    for (const CommandType& control : controls_) Describe(control, *scene.manifest.add_commands());
    wire::ServerMessage message;
    message.set_manifest(scene.manifest.SerializeAsString());
    scene.package->manifest = Share(message);
  }
}

size_t Recording::EntryFor(uint32_t step) const {
  size_t entry = index_.size() - 1;
  while (entry > 0 && index_[entry].keyframe_step.value_or(UINT32_MAX) > step) --entry;
  return entry;
}

std::shared_ptr<const wire::Stretch> Recording::Read(size_t entry) {
  wire::Chunk chunk;
  reader_.Seek(index_[entry].offset);
  return std::shared_ptr<const wire::Stretch>(reader_.Next(chunk) ? chunk.release_stretch()
                                                                  : nullptr);
}

}  // namespace statecraft
