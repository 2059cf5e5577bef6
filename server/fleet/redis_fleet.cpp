#include "server/fleet/redis_fleet.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "server/log/log.h"
#include "server/redis/scripts.h"
#include "shared/base/text.h"
#include "shared/platform/host_names.h"

namespace statecraft {
namespace {

using nlohmann::json;
using std::chrono::milliseconds;

constexpr milliseconds kBeatPeriod{1000};
constexpr milliseconds kRetryPeriod{250};
constexpr milliseconds kSettling{1500};
constexpr size_t kMostWaiting = 8192;
constexpr size_t kRoomsPerCall = 256;
constexpr size_t kOthersNamed = 3;

// Nothing for a record that this build cannot read.
std::optional<FleetMember> ReadMember(const std::string& record) {
  try {
    const json it = json::parse(record);
    if (it.at("protocol") != kProtocolVersion) return std::nullopt;
    const Route route{.remote = ParseIp(it.at("address").get<std::string>()).value(),
                      .port = it.at("port")};
    return FleetMember{
        it.at("id"),
        {route, KeyFromHex(it.at("key").get<std::string>()).value(), it.value("web", "")},
        it.at("version"),
        it.at("players"),
        it.at("capacity"),
        it.at("rooms"),
        it.at("draining")};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string ListingOf(const RoomListing& room) {
  if (room.is_private) return "";
  return json::array({room.name, room.players, room.seats, room.locked, Printable(room.state)})
      .dump();
}

}  // namespace

RedisFleet::RedisFleet(const RedisUrl& url, ServerState& server, std::string id)
    : server_(server),
      id_(std::move(id)),
      prefix_(RedisPrefix(server.game_version()->game->name)),
      redis_(url) {
  try {
    redis_.Connect();
    up_ = true;
  } catch (const RedisRefusal&) {
    throw;
  } catch (const std::runtime_error& error) {
    NoteOutage(error);
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
}

RedisFleet::~RedisFleet() { Leave(); }

void RedisFleet::NoteOutage(const std::exception& error) {
  faults_.Write(Clock::now(), LogLevel::kWarning, "{error}; going on alone until it answers",
                error.what());
}

void RedisFleet::SetAddress(const HostPort& address) {
  const std::scoped_lock lock(mutex_);
  address_ = address;
  work_.beat = true;
  changed_.notify_one();
}

void RedisFleet::Drain() {
  draining_ = true;
  const std::scoped_lock lock(mutex_);
  work_.beat = true;
  changed_.notify_one();
}

void RedisFleet::Leave() {
  thread_.request_stop();
  if (thread_.joinable()) thread_.join();
}

Fleet::Placement RedisFleet::Unaided(const std::string& wanted) {
  if (wanted != "find" && wanted != "open") return Here();
  return Refusal{Denial::kNoDirectory,
                 "the fleet's directory is down, so this server cannot tell where that room is; "
                 "try again soon"};
}

void RedisFleet::Place(const JoinRequest& request, std::function<void(Placement)> answer) {
  const std::string key = RoomKey(request.room, request.invite);
  // The server that sent it here has chosen already.
  if (key.empty() && request.redirected && !draining_) return answer(Here());
  const bool may_open = request.invite.empty() || request.attempt > 0;
  const char* wanted = !key.empty()           ? (may_open ? "open" : "find")
                       : request.make_private ? "new"
                       : request.spectator    ? "watch"
                                              : "any";
  Request placement{wanted, RedisName(key), std::move(answer)};
  {
    const std::scoped_lock lock(mutex_);
    if (up_ && !thread_.get_stop_token().stop_requested() &&
        work_.placements.size() < kMostWaiting) {
      work_.placements.push_back(std::move(placement));
      return changed_.notify_one();
    }
  }
  placement.answer(Unaided(wanted));
}

void RedisFleet::List(std::function<void(std::optional<std::vector<RoomListing>>)> answer) {
  {
    const std::scoped_lock lock(mutex_);
    if (up_ && !thread_.get_stop_token().stop_requested() && work_.lists.size() < kMostWaiting) {
      work_.lists.push_back(std::move(answer));
      return changed_.notify_one();
    }
  }
  answer(std::nullopt);
}

void RedisFleet::OnRoomOpened(uint64_t room) {
  const std::scoped_lock lock(mutex_);
  if (!up_) return;
  work_.opened.push_back(room);
  changed_.notify_one();
}

std::vector<ServerContact> RedisFleet::Others() {
  const std::scoped_lock lock(mutex_);
  std::vector<ServerContact> others;
  const size_t first = RandomWord();
  for (size_t i = 0; i < members_.size() && others.size() < kOthersNamed; ++i) {
    const FleetMember& it = members_[(first + i) % members_.size()];
    if (!it.self && !it.draining) others.push_back(it.contact);
  }
  return others;
}

std::vector<FleetMember> RedisFleet::Members() const {
  const std::scoped_lock lock(mutex_);
  return members_;
}

void RedisFleet::Run(const std::stop_token& stop) {
  // Requests that wait for the directory to settle.
  std::vector<Request> held;
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, stop, held.empty() ? next_beat_ : std::min(next_beat_, settled_at_),
                        [this] {
                          return work_.beat || !work_.placements.empty() || !work_.lists.empty() ||
                                 !work_.opened.empty();
                        });
    last = stop.stop_requested();
    Work work = std::exchange(work_, {});
    lock.unlock();
    std::ranges::move(std::exchange(held, {}), std::back_inserter(work.placements));
    try {
      if (last) {
        redis_.Run(redis_scripts::Leave(), {prefix_, id_});
      } else {
        Do(work);
        held = std::exchange(work.placements, {});
      }
    } catch (const std::exception& error) {
      next_beat_ = Clock::now() + kRetryPeriod;
      up_ = false;
      NoteOutage(error);
    }
    for (const Request& request : work.placements) request.answer(Unaided(request.wanted));
    for (const auto& answer : work.lists) answer(std::nullopt);
  }
}

void RedisFleet::Do(Work& work) {
  if (work.beat || Clock::now() >= next_beat_) Beat();
  std::vector<RoomListing> opened;
  for (const uint64_t room : work.opened) {
    if (std::optional<RoomListing> listing = server_.directory.Find(room))
      opened.push_back(std::move(*listing));
  }
  Publish(opened, {});
  PlaceAll(work.placements);
  if (work.lists.empty()) return;
  const std::vector<RoomListing> rooms = ReadList();
  for (const auto& answer : std::exchange(work.lists, {})) answer(rooms);
}

void RedisFleet::Beat() {
  next_beat_ = Clock::now() + kBeatPeriod;
  redis_.Connect();
  std::unique_lock lock(mutex_);
  const std::optional<HostPort> address = address_;
  lock.unlock();
  if (address && !route_) {
    const std::string host =
        ResolveHost(address->host.empty() ? redis_.local_address() : address->host).front();
    route_ = {.remote = ParseIp(host).value(), .port = address->port};
    if (link_) web_url_ = link_({host, address->port});
    Log(LogLevel::kInfo, "the fleet sends players to {address}; --public-address changes that",
        {{"address", HostPort{host, address->port}.ToString()}});
  }
  if (!route_) return;

  const Directory::Occupancy occupancy = server_.directory.occupancy();
  const HostSettings& settings = server_.settings;
  const bool draining = draining_;
  const json record = {{"id", id_},
                       {"protocol", kProtocolVersion},
                       {"address", ToString(route_->remote)},
                       {"port", route_->port},
                       {"web", web_url_},
                       {"key", ToHex(settings.identity.published)},
                       {"version", server_.game_version()->version},
                       {"players", occupancy.players},
                       {"capacity", settings.most_players},
                       {"rooms", occupancy.rooms},
                       {"draining", draining}};
  const uint32_t free =
      draining ? 0 : settings.most_players - std::min(occupancy.players, settings.most_players);
  const bool has_headroom = occupancy.shortage == Directory::Shortage::kNone;
  const bool takes_rooms = has_headroom && occupancy.rooms < settings.most_rooms;
  Redis::Texts call = {prefix_,
                       id_,
                       std::to_string(kProtocolVersion),
                       record.dump(),
                       std::to_string(takes_rooms ? free : 0),
                       std::to_string(has_headroom ? std::min(free, occupancy.vacancies) : 0)};
  if (packs_) call.push_back(std::to_string(occupancy.players));
  const Redis::Texts records = redis_.Run(redis_scripts::Beat(), call);
  std::vector<FleetMember> members;
  for (const std::string& text : records) {
    if (const std::optional<FleetMember> member = ReadMember(text))
      members.emplace_back(*member).self = member->id == id_;
  }
  std::ranges::sort(members, {}, &FleetMember::id);

  const std::vector<RoomListing> rooms = server_.directory.List(true);
  std::set<std::string> gone = published_;
  for (const RoomListing& room : rooms) gone.erase(room.key);
  Publish(rooms, gone);
  lock.lock();
  members_ = std::move(members);
  if (up_.exchange(true)) return;
  faults_.Clear();
  settled_at_ = Clock::now() + kSettling;
  Log(LogLevel::kInfo, "Redis answers again");
}

void RedisFleet::Publish(const std::vector<RoomListing>& rooms, const std::set<std::string>& gone) {
  if (!route_) return;
  std::vector<Redis::Texts> calls;
  std::map<std::string, const RoomListing*> names;
  const auto add = [&](const std::string& key, const std::string& listing) -> const std::string& {
    if (calls.empty() || calls.back().size() > 2 * kRoomsPerCall) calls.push_back({prefix_, id_});
    calls.back().insert(calls.back().end(), {RedisName(key), listing});
    return calls.back().end()[-2];
  };
  for (const RoomListing& room : rooms) {
    if (room.key.empty()) continue;
    names[add(room.key, ListingOf(room))] = &room;
    published_.insert(room.key);
  }
  for (const std::string& key : gone) add(key, "gone");
  if (calls.empty()) return;
  for (const Redis::Texts& lost : redis_.RunEach(redis_scripts::Publish(), calls)) {
    for (const std::string& name : lost) {
      if (!names.contains(name)) continue;
      server_.directory.Disown(names[name]->key);
      Log(LogLevel::kWarning, "another server has a room '{room}' too, and gets its newcomers",
          {{"room", names[name]->name}});
    }
  }
  for (const std::string& key : gone) published_.erase(key);
}

void RedisFleet::PlaceAll(std::vector<Request>& requests) {
  const bool settled = Clock::now() >= settled_at_;
  const auto due = std::ranges::stable_partition(requests, [&](const Request& it) {
    return !settled && std::holds_alternative<Refusal>(Unaided(it.wanted));
  });
  if (due.empty()) return;
  const std::string room_size = std::to_string(server_.game_version()->game->room_size);
  std::vector<Redis::Texts> calls;
  for (const Request& request : due)
    calls.push_back(
        {prefix_, id_, std::to_string(kProtocolVersion), request.wanted, request.room, room_size});
  auto request = due.begin();
  for (const Redis::Texts& record : redis_.RunEach(redis_scripts::Place(), calls)) {
    const std::optional<FleetMember> server = record.empty() ? std::nullopt : ReadMember(record[0]);
    const Refusal foreign{Denial::kNoDirectory,
                          "that room is on a server of another protocol version"};
    (request++)->answer(record.empty() ? Placement(Here())
                        : server       ? Placement(server->contact)
                                       : foreign);
  }
  requests.erase(due.begin(), due.end());
}

std::vector<RoomListing> RedisFleet::ReadList() {
  std::vector<RoomListing> rooms;
  for (const std::string& text :
       redis_.Run(redis_scripts::List(), {prefix_, id_, std::to_string(Directory::kMostListed)})) {
    const json it = json::parse(text);
    rooms.push_back({.name = it.at(0),
                     .players = it.at(1),
                     .seats = it.at(2),
                     .locked = it.at(3),
                     .state = it.at(4)});
  }
  std::ranges::sort(rooms, {}, &RoomListing::name);
  return rooms;
}

}  // namespace statecraft
