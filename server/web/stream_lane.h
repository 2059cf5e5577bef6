#pragma once

#include <vector>

#include "server/connections/worker_task.h"
#include "server/web/streams.h"

namespace statecraft {

/// One worker's way to and from the WebSocket connections. What is for UDP, it passes on.
class StreamLane final : public DatagramSink {
 public:
  /// Both must outlive it.
  StreamLane(Streams& streams, size_t worker, DatagramSink& udp)
      : streams_(streams), worker_(worker), udp_(udp) {}

  /// It is readable when there is something to drain.
  int descriptor() const { return streams_.descriptor(worker_); }
  /// Gives the task what has arrived. True if it stopped with more to come.
  bool Drain(WorkerTask& task, Time now);
  /// Sends what Send has queued, with one system call for each stream.
  void Flush();

  DatagramBuffer Buffer() override { return udp_.Buffer(); }
  void Send(const Route& route, size_t size) override;
  Totals totals() const override;

 private:
  /// Returns how many frames there were.
  size_t Read(uint32_t number, WorkerTask& task, Time now);
  void Deliver(WorkerTask& task, Time now);

  Streams& streams_;
  size_t worker_;
  DatagramSink& udp_;
  /// Those that are ready and have not been read.
  Ring<uint32_t> ready_;
  /// Messages, and the route or the stream of each.
  MessageBatch incoming_;
  std::vector<Route> sources_;
  MessageBatch outgoing_;
  std::vector<uint32_t> targets_;
  Totals totals_;
};

}  // namespace statecraft
