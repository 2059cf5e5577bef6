#pragma once

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

namespace statecraft {

inline constexpr int kMostUnsentBytes = 16'384;

/// Has a TCP socket send each write at once, and take few more than the network does, so that the
/// writer finds out when it is slow.
inline void KeepQueuesShort(int socket) {
  constexpr int kOn = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &kOn, sizeof kOn);
  setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMostUnsentBytes, sizeof kMostUnsentBytes);
  // Or one whose peer has stopped reading would outlive its closing, with the last bytes unsent.
  constexpr int kPatienceMs = 15'000;
  setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &kPatienceMs, sizeof kPatienceMs);
}

}  // namespace statecraft
