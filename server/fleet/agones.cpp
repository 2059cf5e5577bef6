#include "server/fleet/agones.h"

#include <httplib.h>
#include <nlohmann/json.hpp>

#include <utility>

#include "server/log/log.h"

namespace statecraft {
namespace {

using nlohmann::json;

constexpr const char* kJson = "application/json";
constexpr int kLastTries = 3;

// The member `wanted` of the entry whose `key` is `value`; null if there is none.
json Pick(const json& list, const char* key, const char* value, const char* wanted) {
  for (const json& entry : list) {
    if (entry.value(key, "") == value) return entry.value(wanted, json());
  }
  return {};
}

std::optional<HostPort> PublicAddress(const json& status) {
  const json ports = status.value("ports", json::array());
  // `address` may be the node's DNS name, which inside a cloud resolves to a private address.
  const json external =
      Pick(status.value("addresses", json::array()), "type", "ExternalIP", "address");
  const std::string host =
      external.is_string() ? external.get<std::string>() : status.value("address", "");
  if (ports.empty() || host.empty()) return std::nullopt;
  const json named = Pick(ports, "name", "default", "port");
  return HostPort{host, named.is_null() ? ports[0].at("port") : named};
}

}  // namespace

Agones::Agones(uint16_t port, Hooks hooks, Duration round)
    : http_(std::make_unique<httplib::Client>("localhost", port)),
      hooks_(std::move(hooks)),
      round_(round) {
  http_->set_connection_timeout(1);
  http_->set_read_timeout(1);
  thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
}

Agones::~Agones() {
  thread_.request_stop();
  thread_.join();
  for (int tries = 1; !Call("/shutdown") && tries < kLastTries; ++tries)
    std::this_thread::sleep_for(round_ / 4);
}

void Agones::Run(const std::stop_token& stop) {
  do {
    try {
      Round();
    } catch (const std::exception& error) {
      if (std::exchange(state_, "unknown") != "unknown")
        Log(LogLevel::kWarning, "the Agones sidecar gives no state yet: {error}",
            {{"error", error.what()}});
    }
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, round_, [] { return false; });
  } while (!stop.stop_requested());
}

void Agones::Round() {
  const bool healthy = hooks_.healthy();
  if (healthy) Call("/health");
  const httplib::Result answer = http_->Get("/gameserver");
  if (!answer || answer->status != 200)
    throw std::runtime_error(answer ? "status " + std::to_string(answer->status)
                                    : to_string(answer.error()));
  const json game_server = json::parse(answer->body);
  const json& status = game_server.at("status");
  const std::string state = status.at("state");
  if (std::exchange(state_, state) != state)
    Log(LogLevel::kInfo, "the Agones GameServer is {state}", {{"state", state}});
  if (const std::optional<HostPort> address = addressed_ ? std::nullopt : PublicAddress(status)) {
    hooks_.on_address(*address);
    addressed_ = true;
  }
  const bool retires = game_server.value("object_meta", json::object())
                           .value("labels", json::object())
                           .contains(kRetireLabel);
  if (retires) hooks_.retire();

  const Count count = hooks_.count();
  const uint32_t players = count.players;
  had_players_ = players > 0 || (had_players_ && state == "Allocated");
  empty_rounds_ = players == 0 && had_players_ ? empty_rounds_ + 1 : 0;
  if (healthy && !retires &&
      (state == "Scheduled" || state == "Starting" || empty_rounds_ >= kEmptyRounds)) {
    Call("/ready");
  } else if (players > 0 && (state == "Ready" || state == "Reserved")) {
    // So that scaling down leaves it alone.
    Call("/allocate");
  }
  if (count != counted_) SendCount(count);
}

bool Agones::Call(const std::string& path) {
  const httplib::Result answer = http_->Post(path, "{}", kJson);
  return answer && answer->status == 200;
}

void Agones::SendCount(const Count& count) {
  const httplib::Result answer = http_->Patch(
      "/v1beta1/counters/players",
      json{{"count", std::to_string(count.players)}, {"capacity", std::to_string(count.capacity)}}
          .dump(),
      kJson);
  if (answer && answer->status == 200) {
    counted_ = count;
  } else if (answer && !std::exchange(warned_, true)) {
    Log(LogLevel::kWarning,
        "Agones refused the count of players with status {status}; does the GameServer declare the "
        "counter 'players'?",
        {{"status", answer->status}});
  }
}

}  // namespace statecraft
