#pragma once

#include "server/connections/connection_table.h"

namespace statecraft {

/// What a worker drives. It has no socket and no clock: it is handed datagrams and the time.
class WorkerTask {
 public:
  virtual ~WorkerTask() = default;

  /// Where datagrams go.
  virtual ConnectionTable& connections() = 0;
  /// Deals with what other threads have posted, and then with whatever is due.
  virtual void Advance(Time now) = 0;
  /// When Advance next has work; Time::max() if it has none until a datagram or a letter arrives.
  virtual Time NextDue() const = 0;
  /// Says goodbye to every client.
  virtual void Stop(Time now) = 0;
};

}  // namespace statecraft
