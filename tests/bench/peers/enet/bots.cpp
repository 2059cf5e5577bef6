#include <algorithm>
#include <bit>
#include <cstdio>
#include <random>
#include <thread>

#include "net.h"
#include "snapshot.h"

namespace {
constexpr Seconds kSendInterval{double(kStepsPerSnapshot) / kStepsPerSecond};
constexpr Seconds kLongestRun{120};

struct Totals {
  uint64_t snapshots = 0, rejected = 0, entities = 0;
  uint32_t playerStates = 0, monsterStates = 0;  // one bit for each state seen
};

class Bot {
 public:
  Bot(uint16_t port, uint32_t seed) : host_(makeHost(0, 1)), random_(seed) {
    const ENetAddress server = loopback(port);
    peer_ = enet_host_connect(host_.get(), &server, 1, 0);
  }

  bool connected() const { return peer_->state == ENET_PEER_STATE_CONNECTED; }
  double secondsConnected() const { return Seconds(Clock::now() - connectedAt_).count(); }
  void disconnect() { enet_peer_disconnect_now(peer_, 0); }

  void update(Totals& totals) {
    serviceOnce(host_.get(), [&](const ENetEvent& event) {
      if (event.type == ENET_EVENT_TYPE_CONNECT) connectedAt_ = Clock::now();
      if (event.type == ENET_EVENT_TYPE_RECEIVE)
        ++(apply(*event.packet, totals) ? totals.snapshots : totals.rejected);
    });
    if (!connected()) return;
    std::string& buttons = *input_.mutable_buttons();
    if (buttons.size() > kStepsPerSnapshot) buttons.erase(0, kStepsPerSnapshot);
    for (int i = 0; i < kStepsPerSnapshot; ++i, ++step_) buttons.push_back(play());
    input_.set_first(step_ - buttons.size());
    ENetPacket* packet = makePacket(input_);
    if (enet_peer_send(peer_, 0, packet) < 0) enet_packet_destroy(packet);
    enet_host_flush(host_.get());
  }

 private:
  struct Frame {
    uint32_t step = 0;
    std::vector<Replica> entities;
  };

  uint8_t play() {
    auto uniform = [&](float low, float high) {
      return std::uniform_real_distribution(low, high)(random_);
    };
    if (step_ >= nextChoice_) {
      const float pick = uniform(0, 1);
      direction_ = pick < 0.4f ? kLeft : pick < 0.8f ? kRight : 0;
      nextChoice_ = step_ + uint32_t(uniform(0.3f, 1.5f) * kStepsPerSecond + 0.5f);
    }
    auto sometimes = [&](Button button) { return uniform(0, kStepsPerSecond) < 0.5f ? button : 0; };
    return direction_ | sometimes(kJump) | sometimes(kAttack);
  }

  bool apply(const ENetPacket& packet, Totals& totals) {
    if (!snapshot_.ParseFromArray(packet.data, packet.dataLength)) return false;
    Frame& frame = frames_[historySlot(snapshot_.step())];
    std::span<const Replica> base;
    if (snapshot_.base_age()) {
      const uint32_t baseStep = snapshot_.step() - snapshot_.base_age();
      const Frame& old = frames_[historySlot(baseStep)];
      if (old.step != baseStep || &old == &frame) return false;
      base = old.entities;
    }
    frame.step = applyDelta(base, snapshot_, frame.entities) ? snapshot_.step() : 0;
    if (!frame.step) return false;
    input_.set_acked_step(frame.step);
    totals.entities += frame.entities.size();
    for (const auto& [id, fields] : frame.entities)
      (Kind(fields[kKind]) == Kind::Player ? totals.playerStates : totals.monsterStates) |=
          1u << (fields[kState] & 31);
    return true;
  }

  Host host_;
  ENetPeer* peer_;
  Clock::time_point connectedAt_;
  std::minstd_rand random_;
  uint32_t step_ = 0, nextChoice_ = 0;
  uint8_t direction_ = 0;
  std::array<Frame, kHistory> frames_;
  wire::Input input_;
  wire::Snapshot snapshot_;
};
}  // namespace

void runBots(uint16_t port, int players) {
  std::mt19937 seeds;
  std::vector<Bot> bots;
  bots.reserve(players);
  for (int i = 0; i < players; ++i) bots.emplace_back(port, seeds());

  // Bots take evenly spaced turns, in an order unrelated to their rooms.
  Totals totals;
  const auto start = Clock::now();
  for (uint64_t turn = 0; !interrupted && Clock::now() - start < kLongestRun; ++turn) {
    const auto due = std::chrono::floor<std::chrono::milliseconds>(turn * kSendInterval / players);
    std::this_thread::sleep_until(start + due);
    bots[turn % players].update(totals);
    if (turn + 1 == bots.size()) std::ranges::shuffle(bots, seeds);
  }

  int connected = 0;
  double seconds = 0;
  for (Bot& bot : bots) {
    if (!bot.connected()) continue;
    ++connected;
    seconds += bot.secondsConnected();
  }
  for (Bot& bot : bots) bot.disconnect();
  std::printf(
      "{\"connected\": %d, \"snapshots_per_client_second\": %.2f, \"rejected\": %.0f, "
      "\"entities_per_snapshot\": %.1f, \"player_states\": %d, \"monster_states\": %d}\n",
      connected, connected ? totals.snapshots / seconds : 0, double(totals.rejected),
      totals.snapshots ? double(totals.entities) / totals.snapshots : 0,
      std::popcount(totals.playerStates), std::popcount(totals.monsterStates));
}
