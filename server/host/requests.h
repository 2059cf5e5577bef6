#pragma once

#include <optional>

#include "server/connections/client_connection.h"
#include "server/connections/counters.h"

namespace statecraft {

namespace wire {
class ClientMessage;
class Download;
}  // namespace wire

std::optional<Refusal> Download(const wire::Download& request, Peer& peer, AddressBook& addresses,
                                Time now);

/// Does what a seated peer asks for on the reliable channel. What it turns down, it counts and says
/// why. It returns a refusal only if that should end the connection.
std::optional<Refusal> Answer(const wire::ClientMessage& message, Peer& peer,
                              AddressBook& addresses, Counters& counters, Time now);

}  // namespace statecraft
