#include "server/web/stream_lane.h"

#include "shared/transport/packet.h"

namespace statecraft {

bool StreamLane::Drain(WorkerTask& task, Time now) {
  // Of reads and frames, so that a flood cannot keep the rooms from stepping.
  constexpr size_t kMostWork = 2048;
  // What the task needs for a message loads while the next few are read.
  constexpr size_t kReadAhead = 8;
  bool more = true;
  for (size_t work = 0; work < kMostWork; ++work) {
    if (ready_.empty() && more) more = streams_.Ready(worker_, ready_);
    if (ready_.empty()) break;
    work += Read(ready_.front(), task, now);
    ready_.Pop();
    if (incoming_.size() >= kReadAhead) Deliver(task, now);
  }
  Deliver(task, now);
  return more || !ready_.empty();
}

size_t StreamLane::Read(uint32_t number, WorkerTask& task, Time now) {
  if (number == Streams::kStrays) {
    std::vector<Streams::Stray> strays = streams_.TakeStrays(worker_);
    for (Streams::Stray& it : strays) task.Receive(it.message, it.route, now);
    return strays.size();
  }
  const auto [route, frames] = streams_.Read(number, incoming_, now);
  for (; sources_.size() < incoming_.size(); sources_.push_back(route))
    task.Expect(incoming_[sources_.size()]);
  return frames;
}

void StreamLane::Deliver(WorkerTask& task, Time now) {
  incoming_.TakeEach([&, source = sources_.begin()](std::span<uint8_t> message) mutable {
    const Route& route = *source++;
    // As the kernel steers datagrams.
    const size_t worker =
        message.size() > kSteeringOffset ? message[kSteeringOffset] % streams_.workers() : worker_;
    if (worker == worker_) return task.Receive(message, route, now);
    if (!streams_.Pass(worker, message, route)) ++totals_.overflowed;
  });
  sources_.clear();
}

void StreamLane::Send(const Route& route, size_t size) {
  if (route.stream == 0) return udp_.Send(route, size);
  outgoing_.Add(Buffer().first(size));
  targets_.push_back(route.stream);
}

void StreamLane::Flush() {
  outgoing_.TakeEach([&, target = targets_.begin()](Bytes message) mutable {
    const uint32_t number = *target++;
    const uint32_t next = target != targets_.end() ? *target : Streams::kStrays;
    streams_.Warm(next);
    const bool taken = streams_.Write(number, message, next == number);
    ++(taken ? totals_.datagrams : totals_.unsent);
    totals_.bytes += taken ? message.size() : 0;
  });
  targets_.clear();
}

DatagramSink::Totals StreamLane::totals() const {
  const Totals udp = udp_.totals();
  return {udp.datagrams + totals_.datagrams, udp.bytes + totals_.bytes, udp.unsent + totals_.unsent,
          udp.overflowed + totals_.overflowed};
}

}  // namespace statecraft
