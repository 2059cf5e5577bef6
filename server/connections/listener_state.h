#pragma once

#include <deque>

#include "server/access/admission.h"
#include "server/host/mailbox.h"

namespace statecraft {

/// What the workers of a server share in order to take connections, whatever they then serve.
struct ListenerState {
  ListenerState(const KeyPair& server_identity, const AdmissionSettings& settings, size_t workers)
      : identity(server_identity), admission(settings), mailboxes(workers) {}

  const KeyPair identity;
  const Key cookie_key = RandomKey();
  Admission admission;
  /// By worker.
  std::deque<Mailbox> mailboxes;
};

}  // namespace statecraft
