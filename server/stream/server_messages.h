// What a client is told on the reliable channel.
#pragma once

#include <string_view>

#include "server/connections/client_connection.h"
#include "server/connections/counters.h"
#include "server/replication/game_version.h"

namespace statecraft {

/// Begins the peer's next epoch. It must have loaded the last.
void SendManifest(Peer& peer, std::shared_ptr<const MapPackage> package, Time now);

/// With no name, a notice from the server.
SharedMessage ChatMessage(std::string_view name, std::string_view text, bool announcement = false);

SharedMessage SavedMessage(const NamedValues& values);

/// Answers a command, and counts it if it is refused.
void Rule(Peer& peer, std::string_view command, std::string_view refusal, Counters& counters);

/// Queues a message unless the peer's backlog is full, and counts it if so.
void Offer(Peer& peer, const SharedMessage& message, Counters& counters);

inline void Notify(Peer& peer, std::string_view text, Counters& counters) {
  Offer(peer, ChatMessage("", text), counters);
}

}  // namespace statecraft
