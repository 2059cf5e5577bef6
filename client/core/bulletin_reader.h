#pragma once

#include "client/core/bulletin.h"

namespace statecraft {

namespace wire {
class ServerMessage;
}

/// Puts what the message says in the bulletin, bounded and as plain text. False if it is of some
/// other sort.
bool ReadIntoBulletin(const wire::ServerMessage& message, Bulletin& bulletin);

}  // namespace statecraft
