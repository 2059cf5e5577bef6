#include "server/recording/archive.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "proto/recording.pb.h"
#include "server/recording/chunks.h"
#include "shared/base/files.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

// A stretch is about a second of a room, so with the usual limit of rooms this is several seconds.
constexpr size_t kMostWaiting = 16'384;

fs::path Normal(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

wire::Chunk ContentOf(const Sources& sources) {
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
    file.set_content(bytes);
  }
  return chunk;
}

}  // namespace

Archive::Archive(fs::path folder, OnFailure on_failure, uintmax_t reserve_bytes)
    : folder_(std::move(folder)),
      on_failure_(std::move(on_failure)),
      reserve_bytes_(reserve_bytes) {
  const fs::path trial = folder_ / fmt::format(".trial-{:08x}", RandomWord());
  CreatePrivateFile(trial, "");
  fs::remove(trial);
  RequireSpace(0);
  thread_ = std::thread([this] { Run(); });
}

Archive::~Archive() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

std::shared_ptr<Archive::Reel> Archive::Begin(const std::string& room, uint64_t seed) {
  std::string name = room;
  std::ranges::replace_if(name, [](uint8_t c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  auto reel = std::make_shared<Reel>();
  reel->file = folder_ / fmt::format("{:%Y%m%d-%H%M%S}-{}-{:08x}.recording",
                                     fmt::gmtime(std::time(nullptr)), name, RandomWord());
  auto chunk = std::make_unique<wire::Chunk>();
  chunk->mutable_opening()->set_room(room);
  chunk->mutable_opening()->set_seed(seed);
  chunk->mutable_opening()->set_began(UnixSeconds());
  Add(reel, std::move(chunk));
  return reel;
}

void Archive::Add(const std::shared_ptr<Reel>& reel, std::unique_ptr<wire::Chunk> chunk) {
  Queue({reel, [shared = std::shared_ptr(std::move(chunk))] { return PackChunk(*shared); }});
}

void Archive::AddContent(const std::shared_ptr<Reel>& reel,
                         std::shared_ptr<const Edition> edition) {
  Queue({reel, [this, edition = std::move(edition)] {
           if (edition != packed_edition_) packed_content_ = PackChunk(ContentOf(edition->sources));
           packed_edition_ = edition;
           return packed_content_;
         }});
}

void Archive::AddScene(const std::shared_ptr<Reel>& reel, std::shared_ptr<const Staging> staging) {
  Queue({reel, [&known = reel->assets, staging = std::move(staging)] {
           wire::Chunk chunk;
           chunk.mutable_scene()->set_manifest(*staging->manifest);
           for (size_t i = 0; i < staging->assets.size(); ++i)
             chunk.mutable_scene()->add_assets(
                 known.insert(staging->hashes[i]).second ? *staging->assets[i] : "");
           return PackChunk(chunk);
         }});
}

void Archive::Queue(Job job) {
  std::unique_lock lock(mutex_);
  if (jobs_.size() < kMostWaiting) return jobs_.push_back(std::move(job));
  lock.unlock();
  Stop(*job.reel, "the disk cannot keep up");
}

// It looks for work a few times a second, as being woken for each chunk would cost the rooms more.
void Archive::Run() {
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    last = changed_.wait_for(lock, std::chrono::milliseconds(250), [this] { return stopping_; });
    const std::vector<Job> jobs = std::exchange(jobs_, {});
    lock.unlock();
    for (const auto& [reel, pack] : jobs) {
      if (reel->stopped) continue;
      try {
        Append(*reel, pack());
      } catch (const std::runtime_error& error) {
        Stop(*reel, error.what());
      }
    }
  }
}

void Archive::RequireSpace(size_t bytes) const {
  if (fs::space(folder_).available >= reserve_bytes_ + bytes) return;
  throw std::runtime_error(fmt::format(
      "there is no room to record in {}: the disk's last {} MiB are kept for saves and logs",
      folder_.string(), reserve_bytes_ >> 20));
}

void Archive::Append(Reel& reel, std::string_view bytes) {
  RequireSpace(bytes.size());
  if (!std::exchange(reel.begun, true)) CreatePrivateFile(reel.file, kRecordingHeader);
  AppendToFile(reel.file, bytes);
}

void Archive::Stop(Reel& reel, const std::string& why) {
  if (reel.stopped.exchange(true)) return;
  ++failures_;
  on_failure_(reel.file, why);
}

}  // namespace statecraft
