#pragma once

// Noise_NX_25519_ChaChaPoly_SHA256:   -> e      <- e, ee, s, es

#include "shared/transport/keys.h"

namespace statecraft {

/// What one end knows once the handshake is done.
struct Handshake {
  Key send_key{};
  Key receive_key{};
  Key hash{};
  Key server_key{};
  /// What the other end's message carried.
  std::string payload;
};

/// The client's side.
class NoiseInitiator {
 public:
  NoiseInitiator(std::string_view prologue, const KeyPair& ephemeral,
                 std::string_view payload = {});

  const std::string& message() const { return message_; }

  /// Nothing if `reply` is not authentic; another can then be tried.
  std::optional<Handshake> Finish(std::string_view reply) const;

 private:
  std::string prologue_;
  KeyPair ephemeral_;
  std::string message_;
};

struct NoiseReply {
  std::string message;
  Handshake handshake;
};

/// The server's side. Nothing if `message` is malformed or holds a weak key.
std::optional<NoiseReply> NoiseRespond(std::string_view prologue, const KeyPair& identity,
                                       const KeyPair& ephemeral, std::string_view message,
                                       std::string_view payload);

}  // namespace statecraft
