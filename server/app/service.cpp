#include "server/app/service.h"

#include <malloc.h>

#include <stdexcept>

#include "server/access/identity.h"
#include "server/admin/ask.h"
#include "server/app/process_setup.h"
#include "server/host/host.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"
#include "shared/platform/host_names.h"

namespace statecraft {

Service::Service(const GameChoice& choice, const Registry& registry, const ServeOptions& options)
    : source_{FindGame(choice.game), choice.map},
      registry_(registry),
      options_(options),
      state_(StateFolder(options.listen.state_folder)),
      save_location_{state_, options.redis.empty() ? std::nullopt
                                                   : std::optional(RedisUrl::Parse(options.redis))},
      id_(Format("{:016x}", RandomLong())) {
  const std::shared_ptr<const GameVersion> game_version = LoadFirst();
  HostSettings settings = options.host;
  settings.seed = options.seed ? *options.seed : RandomWord();
  settings.admission = options.listen.Admission();
  settings.identity = LoadIdentity(state_);
  if (!options.redis.empty()) settings.room_prefix = Format("room-{}-", id_.substr(0, 6));
  if (!options.record_folder.empty()) {
    recording_writer_ = std::make_unique<RecordingWriter>(
        options.record_folder, [](const std::filesystem::path& file, const std::string& why) {
          Log(LogLevel::kError, "the recording {file} has stopped: {error}",
              {{"file", file.string()}, {"error", why}});
        });
  }
  server_ = std::make_unique<Host>(game_version, settings);
  server_->recording_writer = recording_writer_.get();
  ban_file_.Add(BanFile(state_));
  server_->SetBans(ReadBans(BanFile(state_)));
  OpenSaves(*game_version->game);
  if (save_location_.redis)
    fleet_ = std::make_unique<RedisFleet>(*save_location_.redis, *server_, id_);
  server_->fleet = fleet_.get();

  WatchLoad();
  ports_ = options.listen.Open(game_version->game->name, settings.workers, settings.admission);
  ports_.Start([this](uint8_t index, DatagramSink& sink) {
    return std::make_unique<Shard>(*server_, server_->mailboxes, index, sink);
  });
  OpenAdmin();
  JoinOthers();
  // Reading a large map leaves megabytes free in a heap that the workers do not use.
  malloc_trim(0);

  if (admin_)
    Log(LogLevel::kInfo, "dashboard: http://{admin}",
        {{"admin", HostPort{options.admin_bind, admin_->port()}.ToString()}});
  const std::string address =
      LogListening(game_version->game->name, options.listen, ports_, settings.identity);
  Log(LogLevel::kInfo, "load test with: statecraft-load {address} --players 100   (./dev load)",
      {{"address", address}});
  Log(LogLevel::kInfo, "version: {version}; threads: {threads}; seed: {seed}",
      {{"version", game_version->version}, {"threads", settings.workers}, {"seed", settings.seed}});
}

bool Service::Stop() {
  admin_.reset();
  agones_.reset();
  if (fleet_) fleet_->Leave();
  const Counters counters = ports_.workers->Stop();
  std::string drops;
  for (size_t i = 0; i < kDropNames.size(); ++i) {
    if (counters.drops[i] > 0) drops += Format(", {} {}", counters.drops[i], kDropNames[i]);
  }
  Log(LogLevel::kInfo, "stopped; joins: {joins}; datagrams dropped: {dropped}{reasons}",
      {{"joins", counters.joins}, {"dropped", counters.dropped()}, {"reasons", drops}});
  SaveStore* saves = server_->saves();
  return saves == nullptr || saves->Finish() == 0;
}

std::shared_ptr<const GameVersion> Service::LoadFirst() {
  std::vector<std::string> problems;
  std::shared_ptr<const GameVersion> game_version = Load(problems);
  if (const std::string folder_name = FolderName(source_.folder);
      game_version && game_version->game->name == Printable(folder_name)) {
    source_.name = save_location_.NameFor(source_.folder, folder_name);
    if (source_.name != folder_name) game_version = Load(problems);
  }
  if (!game_version) throw GameError(problems);
  for (const std::string& line : problems)
    Log(LogLevel::kWarning, "{problem}", {{"problem", line}});
  return game_version;
}

std::shared_ptr<const GameVersion> Service::Load(std::vector<std::string>& lines) {
  Problems problems;
  problems.contents().emplace();
  std::shared_ptr<const Game> game = LoadGame(source_, registry_, problems);
  lines = problems.Lines();
  for (const std::filesystem::path& path : problems.paths()) game_files_.Add(path);
  if (!game) return nullptr;
  auto game_version = std::make_shared<GameVersion>(
      std::move(game), Sources{source_, std::move(*problems.contents())});
  if (options_.record_folder.empty()) game_version->sources = {};
  return game_versions_.emplace_back(std::move(game_version));
}

void Service::OpenSaves(const Game& game) {
  if (!game.saves || server_->saves() != nullptr) return;
  server_->set_saves(std::make_unique<SaveStore>(save_location_.Open(game.name)));
}

void Service::OpenAdmin() {
  if (options_.no_admin) return;
  const uint16_t usual = options_.listen.port == 0 ? 0 : ports_.workers->port() + 1;
  const AdminSettings settings{options_.admin_bind, options_.admin_port.value_or(usual),
                               ReadSecret(options_.admin_token_file, "STATECRAFT_ADMIN_TOKEN"),
                               std::min(SpareConnections(), AdminSettings::kMostConnections)};
  settings.Check();
  try {
    admin_ = std::make_unique<AdminPort>(settings, *server_, *this);
  } catch (const std::runtime_error& error) {
    // Whoever has not asked for it would rather have the game.
    if (options_.admin_port || !settings.token.empty()) throw;
    Log(LogLevel::kWarning, "there is no dashboard: {error}", {{"error", error.what()}});
  }
}

void Service::JoinOthers() {
  const std::string sidecar = Environment("AGONES_SDK_HTTP_PORT");
  if (fleet_ && !sidecar.empty()) fleet_->Pack();
  if (fleet_ && ports_.web)
    fleet_->SetWebUrl(
        [web = options_.listen.web](const HostPort& address) { return web.Link(address); });
  const std::string& given = options_.public_address;
  if (fleet_ && !given.empty()) {
    const HostPort address = HostPort::Parse(given, ports_.workers->port());
    fleet_->SetAddress({ResolveHost(address.host).front(), address.port});
  } else if (fleet_ && sidecar.empty()) {
    fleet_->SetAddress(
        {options_.listen.everywhere() ? "" : options_.listen.bind, ports_.workers->port()});
  }
  if (sidecar.empty()) return;
  const auto on_address = [this](const HostPort& address) {
    if (fleet_ && options_.public_address.empty()) fleet_->SetAddress(address);
  };
  // One that takes nobody more says that it is full, so that an autoscaler adds another.
  const auto count = [this] {
    const Directory::Occupancy it = server_->directory.occupancy();
    const bool takes_more = it.shortage == Directory::Shortage::kNone && !draining();
    return Agones::Count{it.players, takes_more ? server_->settings.most_players : it.players};
  };
  const double port = ParseNumber(sidecar).value_or(0);
  if (port < 1 || port > UINT16_MAX) throw std::runtime_error("AGONES_SDK_HTTP_PORT is not a port");
  agones_ = std::make_unique<Agones>(static_cast<uint16_t>(port),
                                     Agones::Hooks{[this] { return IsHealthy(*server_); }, count,
                                                   on_address, [this] { Drain(); }});
}

void Service::WatchLoad() {
  const Resources::Memory memory = MeasureMemory();
  server_->SetMemory(memory.used, memory.free);
  free_memory_ = memory.free;

  const Time now = Clock::now();
  if (now < next_overload_line_ ||
      server_->directory.occupancy().shortage == Directory::Shortage::kNone)
    return;
  next_overload_line_ = now + std::chrono::seconds(30);
  if (const Overload overload(server_->directory); !overload.shortage.empty())
    Log(LogLevel::kWarning, "{overload}", {{"overload", overload.shortage}});
}

bool Service::Tick() {
  WatchLoad();
  try {
    const std::scoped_lock lock(banning_);
    if (ban_file_.Changed()) server_->SetBans(ReadBans(BanFile(state_)));
  } catch (const std::runtime_error& error) {
    Log(LogLevel::kError, "the bans stay as they were: {error}", {{"error", error.what()}});
  }
  if (std::unique_lock lock(loading_, std::try_to_lock); lock) {
    std::erase_if(game_versions_,
                  [](const std::shared_ptr<const GameVersion>& it) { return it.use_count() == 1; });
    // Only once the files have stopped changing, as an editor saves in several steps.
    const bool changing = options_.watch && game_files_.Changed();
    const bool due = std::exchange(edited_, changing) && !changing;
    lock.unlock();
    if (due) Reload();
  }
  return !draining() ||
         (Clock::now() < drain_until_.load() && server_->directory.occupancy().players > 0);
}

Operations::Reloaded Service::Reload() {
  const std::scoped_lock lock(loading_);
  Reloaded outcome;
  try {
    if (const std::shared_ptr<const GameVersion> game_version = Load(outcome.problems)) {
      const std::string name = server_->game_version()->game->name;
      if (Fold(game_version->game->name) != Fold(name))
        throw std::runtime_error(Format(
            "saves and fleets go by the game's name, '{}', so changing it needs a restart", name));
      OpenSaves(*game_version->game);
      server_->Reload(game_version);
      outcome.loaded = true;
    }
  } catch (const std::runtime_error& error) {
    outcome.problems.emplace_back(error.what());
  }
  ++(outcome.loaded ? reloads_ : failed_reloads_);
  for (const std::string& line : outcome.problems)
    Log(outcome.loaded ? LogLevel::kWarning : LogLevel::kError, "{problem}", {{"problem", line}});
  Log(outcome.loaded ? LogLevel::kInfo : LogLevel::kError,
      outcome.loaded ? "reloaded; version: {version}" : "not reloaded; version {version} goes on",
      {{"version", server_->game_version()->version}});
  return outcome;
}

void Service::Drain() {
  Time never;
  if (!drain_until_.compare_exchange_strong(
          never, Clock::now() + std::chrono::seconds(options_.drain_seconds)))
    return;
  server_->directory.Drain();
  if (fleet_) fleet_->Drain();
  server_->Announce(Format("The server stops in {} s", options_.drain_seconds));
  Log(LogLevel::kInfo, "draining, for at most {seconds} s; another signal stops it at once",
      {{"seconds", options_.drain_seconds}});
}

void Service::ChangeBans(const std::function<void(BanList&)>& change) {
  const std::scoped_lock lock(banning_);
  server_->SetBans(statecraft::ChangeBans(BanFile(state_), change));
}

std::vector<ExtraMetric> Service::Extras() const {
  const auto metric = [](const char* name, const char* help, auto value) {
    return ExtraMetric{name, help, static_cast<double>(value)};
  };
  std::vector<ExtraMetric> extras = {
      metric("draining", "Whether the server is draining.", draining()),
      metric("memory_free_bytes", "How much more memory the process can get.", free_memory_.load()),
      metric("reloads_total", "Reloads that took effect.", reloads_.load()),
      metric("reload_failures_total", "Reloads that were refused.", failed_reloads_.load())};
  if (const SaveStore* saves = server_->saves()) {
    extras.push_back(metric("saves_total", "Players' changes that were stored.", saves->writes()));
    extras.push_back(metric("save_failures_total", "Loads and writes of progress that failed.",
                            saves->failures()));
    extras.push_back(
        metric("saves_durable", "Whether the store puts progress on disk.", saves->durable()));
  }
  if (recording_writer_)
    extras.push_back(metric("recording_failures_total", "Recordings that had to stop.",
                            recording_writer_->failures()));
  if (ports_.web)
    extras.push_back(
        metric("websockets", "Open WebSocket connections.", ports_.web->streams().size()));
  if (fleet_) extras.push_back(metric("directory_up", "Whether Redis answers.", fleet_->up()));
  return extras;
}

std::vector<FleetMember> Service::Members() const {
  return fleet_ ? fleet_->Members() : std::vector<FleetMember>();
}

}  // namespace statecraft
