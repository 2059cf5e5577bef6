// What the server and the bots share: ENet plumbing and their entry points.
#pragma once

#include <enet/enet.h>
#include <google/protobuf/message_lite.h>

#include <chrono>
#include <csignal>
#include <memory>
#include <string>

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct HostDeleter {
  void operator()(ENetHost* host) const { enet_host_destroy(host); }
};
using Host = std::unique_ptr<ENetHost, HostDeleter>;

inline volatile std::sig_atomic_t interrupted = 0;

inline ENetAddress loopback(uint16_t port) { return {ENET_HOST_TO_NET_32(0x7f000001), port}; }

inline Host makeHost(uint16_t port, size_t peers) {
  const ENetAddress address = loopback(port);
  Host host(enet_host_create(&address, peers, 1, 0, 0));
  if (!host)
    throw std::runtime_error("cannot create an ENet host: check the port and the open-file limit");
  return host;
}

// An unreliable, sequenced packet.
inline ENetPacket* makePacket(const google::protobuf::MessageLite& message) {
  ENetPacket* packet =
      enet_packet_create(nullptr, message.ByteSizeLong(), ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
  message.SerializeWithCachedSizesToArray(packet->data);
  return packet;
}

// One service call walks every peer, so the events that it queued are taken without another.
bool serviceOnce(ENetHost* host, auto handle) {
  ENetEvent event;
  if (enet_host_service(host, &event, 0) <= 0) return false;
  do {
    handle(event);
    if (event.type == ENET_EVENT_TYPE_RECEIVE) enet_packet_destroy(event.packet);
  } while (enet_host_check_events(host, &event) > 0);
  return true;
}

void runServer(const std::string& mapPath, bool limitView, uint16_t port, int players);
void runBots(uint16_t port, int players);
