#include "server/recording/recording_writer.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "proto/recording.pb.h"
#include "server/recording/chunks.h"
#include "server/recording/shared_files.h"
#include "server/world/checksum.h"
#include "shared/base/format.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

// A stretch is about a second of a room, so with the usual limit of rooms this is several seconds.
constexpr size_t kMostWaiting = 16'384;

fs::path Normal(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

wire::Chunk ContentOf(const Sources& sources, std::map<std::string, std::string_view>& shared) {
  shared.clear();
  std::set<fs::path> paths = {Normal(sources.source.folder / "game.toml")};
  for (const auto& [path, content] : sources.files) paths.insert(Normal(path));
  const fs::path root = CommonFolder(paths);
  const auto relative = [&](const fs::path& path) {
    return Normal(path).lexically_relative(root).string();
  };
  wire::Chunk chunk;
  wire::Content& content = *chunk.mutable_content();
  content.set_folder(relative(sources.source.folder));
  if (!sources.source.map.empty()) content.set_map(relative(sources.source.map));
  for (const auto& [path, bytes] : sources.files) {
    wire::Content::File& file = *content.add_files();
    file.set_path(relative(path));
    if (bytes.size() > kLargestUnshared) {
      file.set_shared(ToHex(HashOf(bytes)));
      shared[file.shared()] = bytes;
    } else {
      file.set_content(bytes);
    }
  }
  return chunk;
}

}  // namespace

RecordingWriter::RecordingWriter(fs::path folder, OnFailure on_failure, uintmax_t reserve_bytes)
    : folder_(std::move(folder)),
      on_failure_(std::move(on_failure)),
      reserve_bytes_(reserve_bytes) {
  const fs::path trial = folder_ / Format(".trial-{:08x}", RandomWord());
  std::error_code missing;
  if (fs::space(folder_, missing).available >= reserve_bytes_ || missing) {
    CreatePrivateFile(trial, "");
    fs::remove(trial);
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
}

std::shared_ptr<RecordingWriter::RecordingFile> RecordingWriter::Begin(const std::string& room,
                                                                       uint64_t seed) {
  std::string name = room;
  std::ranges::replace_if(name, [](uint8_t c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  auto recording = std::make_shared<RecordingFile>();
  recording->file = folder_ / Format("{:%Y%m%d-%H%M%S}-{}-{:08x}.recording",
                                     CalendarTime(UnixSeconds()), name, RandomWord());
  auto chunk = std::make_unique<wire::Chunk>();
  chunk->mutable_opening()->set_room(room);
  chunk->mutable_opening()->set_seed(seed);
  chunk->mutable_opening()->set_rules(kRulesVersion);
  chunk->mutable_opening()->set_began(UnixSeconds());
  Add(recording, std::move(chunk));
  return recording;
}

void RecordingWriter::Add(const std::shared_ptr<RecordingFile>& recording,
                          std::unique_ptr<wire::Chunk> chunk) {
  Queue({recording, [chunk = std::move(chunk)] { return PackChunk(*chunk); }});
}

void RecordingWriter::AddContent(const std::shared_ptr<RecordingFile>& recording,
                                 std::shared_ptr<const GameVersion> game_version) {
  Queue({recording, [this, game_version = std::move(game_version)] {
           if (game_version != packed_version_)
             packed_content_ = PackChunk(ContentOf(game_version->sources, shared_content_));
           packed_version_ = game_version;
           for (const auto& [name, bytes] : shared_content_) Share(name, bytes);
           return packed_content_;
         }});
}

void RecordingWriter::AddScene(const std::shared_ptr<RecordingFile>& recording,
                               std::shared_ptr<const MapPackage> package) {
  Queue({recording, [this, &known = recording->assets, package = std::move(package)] {
           size_t total = 0;
           for (const SharedMessage& asset : package->assets) total += asset->size();
           wire::Chunk chunk;
           wire::RecordedScene& scene = *chunk.mutable_scene();
           scene.set_manifest(*package->manifest);
           for (size_t i = 0; i < package->assets.size(); ++i) {
             const bool is_new = known.insert(package->hashes[i]).second;
             scene.add_assets(is_new && total <= kLargestUnshared ? *package->assets[i] : "");
             if (is_new && total > kLargestUnshared)
               Share((*scene.mutable_shared())[i] = ToHex(package->hashes[i]), *package->assets[i]);
           }
           return PackChunk(chunk);
         }});
}

void RecordingWriter::Queue(Job job) {
  std::unique_lock lock(mutex_);
  if (jobs_.size() < kMostWaiting) return jobs_.push_back(std::move(job));
  lock.unlock();
  Stop(*job.recording, "the disk cannot keep up");
}

// It looks for work a few times a second, as being woken for each chunk would cost the rooms more.
void RecordingWriter::Run(const std::stop_token& stop) {
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, std::chrono::milliseconds(250), [] { return false; });
    last = stop.stop_requested();
    const std::vector<Job> jobs = std::exchange(jobs_, {});
    lock.unlock();
    for (const auto& [recording, pack] : jobs) {
      if (recording->stopped) continue;
      try {
        Append(*recording, pack());
      } catch (const std::runtime_error& error) {
        Stop(*recording, error.what());
      }
    }
  }
}

void RecordingWriter::RequireSpace(size_t bytes) const {
  if (fs::space(folder_).available >= reserve_bytes_ + bytes) return;
  throw std::runtime_error(
      Format("there is no room to record in {}: the disk's last {} MiB are kept for saves and logs",
             folder_.string(), reserve_bytes_ >> 20));
}

void RecordingWriter::Share(const std::string& name, std::string_view bytes) {
  const fs::path file = SharedFile(folder_, name);
  // So that clearing out old files by their age leaves those that newer recordings need.
  if (std::error_code missing; fs::file_size(file, missing) == bytes.size())
    return fs::last_write_time(file, fs::file_time_type::clock::now());
  RequireSpace(bytes.size());
  fs::remove(file);
  CreatePrivateFile(file, bytes, Durability::kCached);
}

void RecordingWriter::Append(RecordingFile& recording, std::string_view bytes) {
  RequireSpace(bytes.size());
  if (!std::exchange(recording.begun, true))
    CreatePrivateFile(recording.file, kRecordingHeader, Durability::kCached);
  AppendToFile(recording.file, bytes);
}

void RecordingWriter::Stop(RecordingFile& recording, const std::string& why) {
  if (recording.stopped.exchange(true)) return;
  ++failures_;
  on_failure_(recording.file, why);
}

}  // namespace statecraft
