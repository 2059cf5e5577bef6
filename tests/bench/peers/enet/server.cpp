#include <cstdio>
#include <deque>
#include <thread>

#include "net.h"
#include "room.h"

namespace {
constexpr size_t kMaxQueuedInputs = 8;
constexpr int kSocketBufferBytes = 4 << 20;

using IdHistory = std::array<std::vector<Id>, kHistory>;

struct Match;

struct Client {
  ENetPeer* peer = nullptr;
  Match* match = nullptr;
  Id entity = 0;
  uint32_t ackedStep = 0, nextInput = 0;
  std::deque<uint8_t> inputs;
  uint8_t held = 0;
  IdHistory seen;  // only where the view is limited
};

struct Match {
  Match(const Map& map, uint32_t number)
      : room(map, number + 1), phase(number % kStepsPerSnapshot) {}

  Room room;
  uint32_t phase;  // rooms take turns to send, which evens out the steps
  std::vector<Client*> clients;
  std::array<std::vector<Fields>, kHistory> frames;
  IdHistory present;  // only where everyone sees everything
};

class Server {
 public:
  Server(const std::string& mapPath, bool limitView, uint16_t port, int players)
      : map_(mapPath), limitView_(limitView), host_(makeHost(port, players)), clients_(players) {
    enet_socket_set_option(host_->socket, ENET_SOCKOPT_RCVBUF, kSocketBufferBytes);
    enet_socket_set_option(host_->socket, ENET_SOCKOPT_SNDBUF, kSocketBufferBytes);
  }

  void step(uint32_t now) {
    while (serviceOnce(host_.get(), [&](const ENetEvent& event) { handle(event); })) {
    }
    for (Match& match : matches_) {
      if (match.clients.empty()) continue;
      for (Client* client : match.clients) match.room.press(client->entity, takeInput(*client));
      match.room.step(now);
      if (now % kStepsPerSnapshot == match.phase) sendSnapshots(match, now);
    }
    enet_host_flush(host_.get());
  }

 private:
  void handle(const ENetEvent& event) {
    Client& client = clients_[event.peer - host_->peers];
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      join(client, event.peer);
    } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
      receive(client, *event.packet);
    } else if (client.match) {
      client.match->room.leave(client.entity);
      std::erase(client.match->clients, &client);
      client = {};
    }
  }

  void join(Client& client, ENetPeer* peer) {
    // By default ENet drops unreliable packets whenever the round trip varies.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    auto match = std::ranges::find_if(
        matches_, [&](Match& m) { return m.clients.size() < map_.playerSpawns.size(); });
    client.match =
        match != matches_.end() ? &*match : &matches_.emplace_back(map_, matches_.size());
    client.peer = peer;
    client.entity = client.match->room.join().value();
    client.match->clients.push_back(&client);
  }

  void receive(Client& client, const ENetPacket& packet) {
    if (!input_.ParseFromArray(packet.data, packet.dataLength)) return;
    client.ackedStep = input_.acked_step();
    uint32_t number = input_.first();
    for (uint8_t buttons : input_.buttons()) {
      if (number++ < client.nextInput) continue;
      client.nextInput = number;
      if (client.inputs.size() == kMaxQueuedInputs) client.inputs.pop_front();
      client.inputs.push_back(buttons);
    }
  }

  // One input a step. A client whose input is late keeps walking.
  static uint8_t takeInput(Client& client) {
    if (client.inputs.empty()) return client.held;
    const uint8_t buttons = client.inputs.front();
    client.inputs.pop_front();
    client.held = buttons & (kLeft | kRight);
    return buttons;
  }

  void sendSnapshots(Match& match, uint32_t now) {
    const size_t slot = historySlot(now);
    match.room.capture(match.frames[slot]);
    if (!limitView_) match.room.listAll(match.present[slot]);
    std::array<ENetPacket*, kHistory> byAge{};  // the same view and base make the same packet
    for (Client* client : match.clients) {
      uint32_t age = now - client->ackedStep;
      if (!client->ackedStep || age >= kHistory * kStepsPerSnapshot || age % kStepsPerSnapshot)
        age = 0;
      ENetPacket*& packet = byAge[age / kStepsPerSnapshot];
      if (limitView_) match.room.listInView(client->entity, client->seen[slot]);
      if (limitView_ || !packet)
        packet = encode(match, limitView_ ? client->seen : match.present, now, age);
      if (enet_peer_send(client->peer, 0, packet) < 0 && packet->referenceCount == 0)
        enet_packet_destroy(std::exchange(packet, nullptr));
    }
  }

  ENetPacket* encode(const Match& match, const IdHistory& ids, uint32_t now, uint32_t age) {
    auto view = [&](uint32_t step) {
      return View{ids[historySlot(step)], match.frames[historySlot(step)]};
    };
    snapshot_.set_step(now);
    snapshot_.set_base_age(age);
    encodeDelta(age ? view(now - age) : View{}, view(now), snapshot_);
    return makePacket(snapshot_);
  }

  const Map map_;
  const bool limitView_;
  Host host_;
  std::vector<Client> clients_;  // indexed like the host's peers
  std::deque<Match> matches_;
  wire::Input input_;
  wire::Snapshot snapshot_;
};
}  // namespace

void runServer(const std::string& mapPath, bool limitView, uint16_t port, int players) {
  Server server(mapPath, limitView, port, players);
  constexpr Seconds kStep{1.0 / kStepsPerSecond};
  const auto start = Clock::now();
  uint32_t steps = 0, late = 0;
  while (!interrupted) {
    server.step(++steps);
    const auto due = start + steps * kStep;
    late += Clock::now() > due;
    std::this_thread::sleep_until(due);
  }
  std::printf("{\"steps_per_second\": %.2f, \"steps\": %u, \"late_steps\": %u}\n",
              steps / Seconds(Clock::now() - start).count(), steps, late);
}
