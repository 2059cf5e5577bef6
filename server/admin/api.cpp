#include "server/admin/api.h"

#include <nlohmann/json.hpp>

#include <numeric>
#include <regex>

#include "server/admin/ask.h"
#include "server/admin/room_views.h"
#include "server/host/host.h"
#include "shared/base/text.h"
#include "shared/platform/host_names.h"

namespace statecraft {
namespace {

using nlohmann::json;

struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

HttpReply Reply(const json& body, int status = 200) {
  return {status, body.dump(-1, ' ', false, json::error_handler_t::replace) + "\n"};
}

HttpReply Found(const json& body) {
  return body.is_null() ? HttpReply::Error(404, "there is no such thing, or it has gone")
                        : Reply(body);
}

json Summary(Host& server, const Operations& operations) {
  const ServerStats it(server);
  const std::shared_ptr<const GameVersion> game_version = server.game_version();
  return {{"game", game_version->game->name},
          {"version", game_version->version},
          {"draining", operations.draining()},
          {"time", UnixSeconds()},
          {"workers", server.settings.workers},
          {"players", it.occupancy.players},
          {"away", it.away},
          {"rooms", it.occupancy.rooms},
          {"steps", it.steps.steps},
          {"lateness_seconds", ToSeconds(it.steps.lateness)},
          {"cpu_seconds", it.cpu_seconds},
          {"bytes_in", it.counters.bytes_in},
          {"bytes_out", it.bytes_out},
          {"round_trip_ms", it.RoundTripSeconds(0.5) * 1000},
          {"loss", it.loss()},
          {"dropped", it.counters.dropped()}};
}

json Bans(Host& server) {
  json list = json::array();
  const std::shared_ptr<const BanList> bans = server.listener_state.admission.bans();
  for (const auto& [range, reason] : bans->addresses)
    list.push_back({{"address", range.ToString()}, {"reason", reason}});
  for (const auto& [id, reason] : bans->players)
    list.push_back({{"player", id}, {"reason", reason}});
  return list;
}

json Members(const Operations& operations) {
  json list = json::array();
  for (const FleetMember& it : operations.Members()) {
    list.push_back(
        {{"id", it.id},
         {"address", HostPort{ToString(it.contact.route.remote), it.contact.route.port}.ToString()},
         {"key", ToHex(it.contact.key)},
         {"version", it.version},
         {"players", it.players},
         {"capacity", it.capacity},
         {"rooms", it.rooms},
         {"draining", it.draining},
         {"self", it.self}});
  }
  return list;
}

HttpReply Readiness(Host& server, const Operations& operations) {
  if (operations.draining()) return HttpReply::Error(503, "the server is draining");
  const Overload overload(server.directory);
  json body = overload.shortage.empty() ? json{{"ok", true}} : json{{"error", overload.shortage}};
  for (const RoomListing& room : overload.slowed) body["slowed_rooms"].push_back(room.name);
  return Reply(body, overload.shortage.empty() ? 200 : 503);
}

HttpReply Get(Host& server, Operations& operations, const std::string& path) {
  constexpr size_t kLongestPath = 100;
  static const std::regex room_path(R"(/api/rooms/(\d{1,18})(?:(/map)|/entities/(\d{1,10}))?)");
  if (path == "/healthz" || path == "/readyz") {
    if (!IsHealthy(server)) throw WorkerStuck();
    return path == "/readyz" ? Readiness(server, operations) : Reply({{"ok", true}});
  }
  if (path == "/metrics")
    return {200, FormatMetrics(ServerStats(server), operations.Extras()),
            "text/plain; version=0.0.4; charset=utf-8"};
  if (path == "/api/status") return Reply(Summary(server, operations));
  if (path == "/api/rooms") return Reply(ViewRooms(server));
  if (path == "/api/bans") return Reply(Bans(server));
  if (path == "/api/fleet") return Reply(Members(operations));
  std::smatch parts;
  if (path.size() > kLongestPath || !std::regex_match(path, parts, room_path)) return Found({});
  const uint64_t room = std::stoull(parts[1]);
  if (parts[3].matched) return Found(ViewEntity(server, room, std::stoull(parts[3])));
  return Found(parts[2].matched ? ViewMap(server, room) : ViewRoom(server, room));
}

std::string Text(const json& request, const char* key, size_t most_bytes, bool required) {
  const json value = request.value(key, json(""));
  std::string text = value.is_string() ? Compose(Trim(value.get<std::string>())) : "";
  if (!value.is_string() || text.size() > most_bytes || !IsPlainText(text) ||
      (required && text.empty()))
    throw BadRequest(std::string("'") + key + "' must be one line of text, of at most " +
                     std::to_string(most_bytes) + " bytes");
  return text;
}

HttpReply Kick(Host& server, const json& request) {
  const std::string reason = Text(request, "reason", BanList::kLongestReason, false);
  const Refusal refusal{Denial::kKicked,
                        reason.empty() ? "kicked by the host" : "kicked by the host: " + reason};
  const auto kicked = AskAll(
      server, [refusal, id = Text(request, "player", kLongestName, true)](Shard& shard, Time now) {
        return shard.DropEach(
            [&](const Member& member) {
              return member.seat.player_id == id ? std::unexpected(refusal) : Verdict();
            },
            now);
      });
  return std::reduce(kicked.begin(), kicked.end()) > 0
             ? Reply({{"ok", true}})
             : HttpReply::Error(404, "no such player is here");
}

HttpReply Ban(Host& server, Operations& operations, const json& request, bool lifts) {
  const BanChange change{Text(request, "address", kLongestName, false),
                         Text(request, "player", kLongestName, false),
                         Text(request, "reason", BanList::kLongestReason, false), lifts};
  if (change.address.empty() && change.player.empty())
    throw BadRequest("give 'address' or 'player'");
  operations.ChangeBans([&](BanList& bans) {
    try {
      change.ApplyTo(bans);
    } catch (const std::runtime_error& error) {
      throw BadRequest(error.what());
    }
  });
  return Reply(Bans(server));
}

HttpReply Act(Host& server, Operations& operations, const std::string& path, const json& request) {
  if (!request.is_object()) throw BadRequest("the body must be a JSON object");
  if (path == "/api/kick") return Kick(server, request);
  if (path == "/api/ban" || path == "/api/unban")
    return Ban(server, operations, request, path == "/api/unban");
  if (path == "/api/reload") {
    const Operations::Reloaded reloaded = operations.Reload();
    return Reply({{"ok", reloaded.loaded},
                  {"version", server.game_version()->version},
                  {"problems", reloaded.problems}},
                 reloaded.loaded ? 200 : 422);
  }
  if (path == "/api/announce") {
    const json room = request.value("room", json());
    if (!room.is_null() && !room.is_number_unsigned())
      throw BadRequest("'room' must be a room's id");
    if (!room.is_null() && !server.directory.Exists(room)) return Found({});
    server.Announce(Text(request, "text", kLongestChat, true),
                    room.is_null() ? std::nullopt : std::optional(room.get<uint64_t>()));
  } else if (path == "/api/drain") {
    operations.Drain();
  } else {
    return Found({});
  }
  return Reply({{"ok", true}});
}

}  // namespace

HttpReply AnswerApi(Host& server, Operations& operations, bool post, const std::string& path,
                    const std::string& body) {
  // Nothing here is nested, and copying what is recurses.
  const auto shallow = [](int depth, json::parse_event_t /*event*/, json& /*parsed*/) {
    return depth <= 2;
  };
  try {
    return post ? Act(server, operations, path,
                      body.empty() ? json::object() : json::parse(body, shallow, false))
                : Get(server, operations, path);
  } catch (const BadRequest& error) {
    return HttpReply::Error(400, error.what());
  } catch (const WorkerStuck& error) {
    return HttpReply::Error(503, error.what());
  } catch (const std::exception& error) {
    return HttpReply::Error(500, error.what());
  }
}

}  // namespace statecraft
