#pragma once

#include "server/host/commons.h"

namespace statecraft {

namespace wire {
class ClientMessage;
}

enum class Verdict : uint8_t { kFine, kMalformed, kFlooding };

/// Does what a seated peer asks for on the reliable channel: downloads, chat and watching.
Verdict Answer(const wire::ClientMessage& message, Peer& peer, const Commons& commons, Time now);

}  // namespace statecraft
