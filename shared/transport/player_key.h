// How a player proves who they are, in a way that the server cannot pass on to another.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shared/transport/keys.h"

namespace statecraft {

struct Proof {
  std::string key;
  std::string signature;
};

/// Signs a connection's handshake hash with the Ed25519 key that `secret` seeds.
Proof ProvePlayer(const Key& secret, const Key& handshake_hash);

/// The id of the player whose key that is, if the proof was made for this connection.
std::optional<std::string> ProvenPlayer(const Proof& proof, const Key& handshake_hash);

}  // namespace statecraft
