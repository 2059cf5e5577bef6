#pragma once

#include "server/access/admission.h"

namespace statecraft {

/// What the workers of a server share in order to take connections, whatever they then serve.
struct ListenerState {
  ListenerState(const KeyPair& server_identity, const AdmissionSettings& settings)
      : identity(server_identity), admission(settings) {}

  const KeyPair identity;
  const Key cookie_key = RandomKey();
  Admission admission;
};

}  // namespace statecraft
