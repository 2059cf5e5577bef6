#include "server/web/stream_lane.h"

#include "shared/transport/packet.h"

namespace statecraft {

bool StreamLane::Drain(WorkerTask& task, Time now) {
  // Of reads and messages, so that a flood cannot keep the rooms from stepping.
  constexpr size_t kMostWork = 2048;
  bool more = true;
  for (size_t work = 0; work < kMostWork; ++work) {
    if (ready_.empty() && more) {
      ready_ = streams_.Ready(worker_, numbers_);
      more = ready_.size() == numbers_.size();
    }
    if (ready_.empty()) return false;
    const uint32_t number = ready_.front();
    ready_ = ready_.subspan(1);
    if (number == Streams::kStrays) {
      for (Streams::Stray& it : streams_.TakeStrays(worker_))
        task.Receive(it.message, it.route, now);
      continue;
    }
    const Route route = streams_.Read(number, messages_, now);
    work += messages_.size();
    messages_.TakeEach([&](std::span<uint8_t> message) {
      // As the kernel steers datagrams.
      const size_t worker = message.size() > kSteeringOffset
                                ? message[kSteeringOffset] % streams_.workers()
                                : worker_;
      if (worker == worker_) return task.Receive(message, route, now);
      if (!streams_.Pass(worker, message, route)) ++totals_.overflowed;
    });
  }
  return true;
}

void StreamLane::Send(const Route& route, size_t size) {
  if (route.stream == 0) return udp_.Send(route, size);
  if (!streams_.Write(route.stream, Buffer().first(size))) {
    ++totals_.unsent;
    return;
  }
  ++totals_.datagrams;
  totals_.bytes += size;
  if (written_.empty() || written_.back() != route.stream) written_.push_back(route.stream);
}

void StreamLane::Flush() {
  for (const uint32_t number : written_) streams_.Flush(number);
  written_.clear();
}

DatagramSink::Totals StreamLane::totals() const {
  const Totals udp = udp_.totals();
  return {udp.datagrams + totals_.datagrams, udp.bytes + totals_.bytes, udp.unsent + totals_.unsent,
          udp.overflowed + totals_.overflowed};
}

}  // namespace statecraft
