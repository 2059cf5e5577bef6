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
  const json status = json::parse(answer->body).at("status");
  const std::string state = status.at("state");
  if (std::exchange(state_, state) != state)
    Log(LogLevel::kInfo, "the Agones GameServer is {state}", {{"state", state}});
  const json ports = status.value("ports", json::array());
  if (!addressed_ && !ports.empty() && !status.value("address", "").empty()) {
    hooks_.on_address({status.at("address"), ports[0].at("port")});
    addressed_ = true;
  }

  const uint32_t players = hooks_.players();
  had_players_ = players > 0 || (had_players_ && state == "Allocated");
  empty_rounds_ = players == 0 && had_players_ ? empty_rounds_ + 1 : 0;
  if (healthy && (state == "Scheduled" || state == "Starting" || empty_rounds_ >= kEmptyRounds)) {
    Call("/ready");
  } else if (players > 0 && (state == "Ready" || state == "Reserved")) {
    // So that scaling down leaves it alone.
    Call("/allocate");
  }
  if (players != counted_) Count(players);
}

bool Agones::Call(const std::string& path) {
  const httplib::Result answer = http_->Post(path, "{}", kJson);
  return answer && answer->status == 200;
}

void Agones::Count(uint32_t players) {
  const httplib::Result answer = http_->Patch(
      "/v1beta1/counters/players", json{{"count", std::to_string(players)}}.dump(), kJson);
  if (answer && answer->status == 200) {
    counted_ = players;
  } else if (answer && !std::exchange(warned_, true)) {
    Log(LogLevel::kWarning,
        "Agones refused the count of players with status {status}; does the GameServer declare the "
        "counter 'players'?",
        {{"status", answer->status}});
  }
}

}  // namespace statecraft
