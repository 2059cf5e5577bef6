#include "server/web/streams.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "shared/base/prefetch.h"
#include "shared/transport/packet.h"

namespace statecraft {

struct Streams::Stream {
  /// Sends what the kernel will take. After an error, the next read closes the stream.
  void Push() {
    std::string& output = codec.output();
    if (output.empty()) return;
    const ssize_t sent =
        send(socket.descriptor, output.data(), output.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    output.erase(0, std::max<ssize_t>(sent, 0));
    blocked = !output.empty();
  }

  UpgradedSocket socket;
  Route route;
  AddressBook::Lease lease;
  Time live_at;
  WebSocketCodec codec{WebSocketCodec::Role::kServer};
  TokenBucket frames;
  std::optional<size_t> reader;
  bool blocked = false;
  /// Since CloseIdle last looked.
  bool sealed = false;
};

struct Streams::Slot {
  std::mutex mutex;
  uint32_t number = 0;
  std::optional<Stream> stream;
};

struct Streams::Reader {
  Reader() {
    epoll_event event{EPOLLIN, {.u32 = kStrays}};
    if (epoll_ctl(epoll, EPOLL_CTL_ADD, bell, &event) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot watch WebSocket connections");
  }
  ~Reader() {
    close(bell);
    close(epoll);
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  const int epoll = epoll_create1(EPOLL_CLOEXEC);
  /// Readable while there are strays.
  const int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  std::mutex mutex;
  std::vector<Stray> strays;
};

Streams::Streams(size_t workers, size_t most)
    : most_(std::min(most, kMost)), chunks_(kMost / kSlotsInChunk), readers_(workers) {}

Streams::~Streams() = default;

Streams::Slot& Streams::SlotOf(uint32_t number) const {
  return chunks_[number % kMost / kSlotsInChunk][number % kSlotsInChunk];
}

void Streams::Warm(uint32_t number) const {
  if (number != kStrays) Prefetch(&SlotOf(number), &SlotOf(number) + 1);
}

template <typename Use>
void Streams::With(uint32_t number, Use use) {
  Slot& slot = SlotOf(number);
  const std::scoped_lock lock(slot.mutex);
  if (slot.stream && slot.number == number) use(slot);
}

size_t Streams::workers() const { return readers_.size(); }

size_t Streams::size() const {
  const std::scoped_lock lock(mutex_);
  return used_ - free_.size();
}

void Streams::Add(UpgradedSocket socket, const Ip& address, AddressBook::Lease lease, Time now) {
  std::unique_lock lock(mutex_);
  if (free_.empty() && used_ == most_) return;
  if (free_.empty() && used_ % kSlotsInChunk == 0)
    chunks_[used_ / kSlotsInChunk] = std::vector<Slot>(kSlotsInChunk);
  if (free_.empty()) free_.Push(used_++);
  const uint32_t place = free_.front();
  free_.Pop();
  lock.unlock();

  Slot& slot = SlotOf(place);
  std::unique_lock slot_lock(slot.mutex);
  slot.number = (slot.number / kMost % (kMost - 1) + 1) * kMost + place;
  const Route route{.remote = address, .stream = slot.number};
  slot.stream.emplace(std::move(socket), route, std::move(lease), now);
  lock.lock();
  const bool closed = closed_;
  lock.unlock();
  if (closed) return Close(slot);
  MessageBatch early;
  Decode(slot, AsBytes(std::exchange(slot.stream->socket.early, {})), early, now);
  if (!slot.stream) return;
  Watch(slot, place % workers());
  slot_lock.unlock();
  early.TakeEach([&](Bytes message) { Pass(place % workers(), message, route); });
}

// By edge, which saves the kernel a second look at each socket. Watching again reports what is
// unread.
void Streams::Watch(Slot& slot, size_t worker) {
  Stream& stream = *slot.stream;
  const int change = stream.reader == worker ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
  if (stream.reader && change == EPOLL_CTL_ADD)
    epoll_ctl(readers_[*stream.reader].epoll, EPOLL_CTL_DEL, stream.socket.descriptor, nullptr);
  stream.reader = worker;
  epoll_event event{EPOLLIN | EPOLLRDHUP | EPOLLET, {.u32 = slot.number}};
  if (epoll_ctl(readers_[worker].epoll, change, stream.socket.descriptor, &event) != 0) Close(slot);
}

void Streams::Close(Slot& slot) {
  Stream& stream = *slot.stream;
  stream.Push();
  if (stream.reader)
    epoll_ctl(readers_[*stream.reader].epoll, EPOLL_CTL_DEL, stream.socket.descriptor, nullptr);
  slot.stream.reset();
  const std::scoped_lock lock(mutex_);
  free_.Push(slot.number % kMost);
}

void Streams::CloseIdle(Time now) {
  std::unique_lock lock(mutex_);
  const uint32_t used = used_;
  lock.unlock();
  for (uint32_t place = 0; place < used; ++place) {
    Slot& slot = SlotOf(place);
    const std::scoped_lock slot_lock(slot.mutex);
    if (!slot.stream) continue;
    if (std::exchange(slot.stream->sealed, false)) slot.stream->live_at = now;
    if (now == Time::max() || slot.stream->live_at <= now - kIdleLimit) Close(slot);
  }
}

void Streams::CloseAll() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  lock.unlock();
  CloseIdle(Time::max());
}

int Streams::descriptor(size_t worker) const { return readers_[worker].epoll; }

bool Streams::Ready(size_t worker, Ring<uint32_t>& numbers) const {
  constexpr int kBatch = 256;
  thread_local std::array<epoll_event, kBatch> events;
  const int count = epoll_wait(descriptor(worker), events.data(), kBatch, 0);
  for (int i = 0; i < count; ++i) {
    const uint32_t number = events[i].data.u32;
    Warm(number);
    numbers.Push(number);
    // Once for its last bytes, and once for its end.
    if (events[i].events != EPOLLIN) numbers.Push(number);
  }
  return count == kBatch;
}

Streams::Reading Streams::Read(uint32_t number, MessageBatch& messages, Time now) {
  Reading reading;
  With(number, [&](Slot& slot) {
    reading.route = slot.stream->route;
    thread_local std::array<uint8_t, 4096> bytes;
    const ssize_t size =
        recv(slot.stream->socket.descriptor, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (size > 0) {
      reading.frames = Decode(slot, std::span(bytes).first(size), messages, now);
      if (slot.stream && size == std::ssize(bytes)) Watch(slot, *slot.stream->reader);
    } else if (size == 0 || errno != EAGAIN) {
      Close(slot);
    }
  });
  return reading;
}

size_t Streams::Decode(Slot& slot, Bytes bytes, MessageBatch& messages, Time now) {
  // Only a client that pings and never reads gets near this.
  constexpr size_t kMostUnsent = 1 << 18;
  Stream& stream = *slot.stream;
  const std::optional<size_t> frames = stream.codec.Read(bytes, messages);
  stream.Push();
  const bool sound =
      frames && stream.frames.Has(kFrames, now) && stream.codec.output().size() <= kMostUnsent;
  if (sound) {
    stream.frames.Spend(kFrames, now, static_cast<int64_t>(*frames));
  } else {
    Close(slot);
  }
  // What broke it may have come after a full read of others.
  return frames.value_or(bytes.size());
}

bool Streams::Pass(size_t worker, Bytes message, const Route& route) {
  constexpr size_t kMostStrays = 4096;
  With(route.stream, [&](Slot& slot) { Watch(slot, worker); });
  Reader& reader = readers_[worker];
  const std::scoped_lock lock(reader.mutex);
  if (reader.strays.size() == kMostStrays) return false;
  if (reader.strays.empty()) eventfd_write(reader.bell, 1);
  reader.strays.push_back({{message.begin(), message.end()}, route});
  return true;
}

std::vector<Streams::Stray> Streams::TakeStrays(size_t worker) {
  Reader& reader = readers_[worker];
  const std::scoped_lock lock(reader.mutex);
  eventfd_t rings = 0;
  eventfd_read(reader.bell, &rings);
  return std::exchange(reader.strays, {});
}

bool Streams::Write(uint32_t number, Bytes message, bool more) {
  bool taken = false;
  With(number, [&](Slot& slot) {
    Stream& stream = *slot.stream;
    if (stream.blocked) stream.Push();
    taken = !stream.blocked;
    if (!taken) return;
    stream.codec.Write(message);
    if (static_cast<PacketType>(message[0]) >= PacketType::kPlay) stream.sealed = true;
    if (!more) stream.Push();
  });
  return taken;
}

}  // namespace statecraft
