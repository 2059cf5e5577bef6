#pragma once

#include "server/host/hosted_room.h"

namespace statecraft {

namespace wire {
class ClientMessage;
}

/// Does what a member asks for on the reliable channel. What it turns down, it counts and says why.
/// It returns a refusal only if that should end the connection.
Verdict AnswerRequest(const wire::ClientMessage& message, Member& member, HostedRoom& room,
                      AddressBook& addresses, Counters& counters, Time now);

}  // namespace statecraft
