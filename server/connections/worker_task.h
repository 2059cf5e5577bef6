#pragma once

#include <functional>

#include "server/connections/counters.h"
#include "shared/motion/steps.h"
#include "shared/transport/connection.h"

namespace statecraft {

/// A worker's time is cut into slices of this length, and each sort of work has a share of a slice.
inline constexpr size_t kSlicesPerStep = 4;
inline constexpr Duration kSlice = kStepDuration / kSlicesPerStep;

/// What a transport drives, on one thread. It has no socket and no clock: it is handed datagrams
/// and the time, and sends through the DatagramSink that it was made with.
class WorkerTask {
 public:
  virtual ~WorkerTask() = default;

  /// Says that Receive will soon get this datagram, so that what it needs can be loaded meanwhile.
  virtual void Expect(Bytes /*datagram*/) const {}
  /// Any bytes are safe. Decrypts them in place.
  virtual void Receive(std::span<uint8_t> datagram, const Route& route, Time now) = 0;
  /// Deals with what other threads have posted, and then with whatever is due.
  virtual void Advance(Time now) = 0;
  /// When Advance next has work; Time::max() if it has none until a datagram or a wake-up.
  virtual Time NextDue() const = 0;
  /// `wake` is called, on any thread, when another thread gives it work. Null stops that.
  virtual void set_wake(const std::function<void()>& /*wake*/) {}
  /// Says goodbye to every client.
  virtual void Stop(Time now) = 0;
  virtual const Counters& counters() = 0;
};

}  // namespace statecraft
