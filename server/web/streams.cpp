#include "server/web/streams.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <system_error>
#include <utility>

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
  Time heard_at;
  WebSocketCodec codec{WebSocketCodec::Role::kServer};
  TokenBucket frames;
  std::optional<size_t> reader;
  bool blocked = false;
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
    : streams_(std::min(most, kMost)), readers_(workers) {}

Streams::~Streams() = default;

template <typename Use>
void Streams::With(uint32_t number, Use use) {
  Slot& slot = streams_[number % kMost];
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
  if (free_.empty() && used_ == streams_.size()) return;
  if (free_.empty()) free_.Push(used_++);
  const uint32_t place = free_.front();
  free_.Pop();
  lock.unlock();

  Slot& slot = streams_[place];
  std::unique_lock slot_lock(slot.mutex);
  slot.number = (slot.number / kMost % (kMost - 1) + 1) * kMost + place;
  const Route route{.remote = address, .stream = slot.number};
  slot.stream = std::make_unique<Stream>(std::move(socket), route, std::move(lease), now);
  lock.lock();
  const bool closed = closed_;
  lock.unlock();
  if (closed) return Close(slot);
  MessageBatch early;
  if (!Decode(slot, AsBytes(std::exchange(slot.stream->socket.early, {})), early, now)) return;
  Watch(slot, place % workers());
  slot_lock.unlock();
  early.TakeEach([&](Bytes message) { Pass(place % workers(), message, route); });
}

void Streams::Watch(Slot& slot, size_t worker) {
  Stream& stream = *slot.stream;
  if (stream.reader == worker) return;
  if (stream.reader)
    epoll_ctl(readers_[*stream.reader].epoll, EPOLL_CTL_DEL, stream.socket.descriptor, nullptr);
  stream.reader = worker;
  epoll_event event{EPOLLIN, {.u32 = slot.number}};
  if (epoll_ctl(readers_[worker].epoll, EPOLL_CTL_ADD, stream.socket.descriptor, &event) != 0)
    Close(slot);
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
  const std::span used = std::span(streams_).first(used_);
  lock.unlock();
  for (Slot& slot : used) {
    const std::scoped_lock slot_lock(slot.mutex);
    if (slot.stream && slot.stream->heard_at <= now - kIdleLimit) Close(slot);
  }
}

void Streams::CloseAll() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  lock.unlock();
  CloseIdle(Time::max());
}

int Streams::descriptor(size_t worker) const { return readers_[worker].epoll; }

std::span<uint32_t> Streams::Ready(size_t worker, std::span<uint32_t> numbers) const {
  thread_local std::vector<epoll_event> events;
  events.resize(numbers.size());
  const int count =
      epoll_wait(descriptor(worker), events.data(), static_cast<int>(events.size()), 0);
  for (int i = 0; i < count; ++i) numbers[i] = events[i].data.u32;
  return numbers.first(std::max(count, 0));
}

Route Streams::Read(uint32_t number, MessageBatch& messages, Time now) {
  Route route;
  With(number, [&](Slot& slot) {
    route = slot.stream->route;
    thread_local std::array<uint8_t, 4096> bytes;
    const ssize_t size =
        recv(slot.stream->socket.descriptor, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (size > 0) {
      Decode(slot, std::span(bytes).first(size), messages, now);
    } else if (size == 0 || errno != EAGAIN) {
      Close(slot);
    }
  });
  return route;
}

bool Streams::Decode(Slot& slot, Bytes bytes, MessageBatch& messages, Time now) {
  // Only a client that pings and never reads gets near this.
  constexpr size_t kMostUnsent = 1 << 18;
  Stream& stream = *slot.stream;
  const size_t before = messages.size();
  const std::optional<size_t> frames = stream.codec.Read(bytes, messages);
  if (messages.size() > before) stream.heard_at = now;
  stream.Push();
  const bool sound =
      frames && stream.frames.Has(kFrames, now) && stream.codec.output().size() <= kMostUnsent;
  if (sound) {
    stream.frames.Spend(kFrames, now, static_cast<int64_t>(*frames));
  } else {
    Close(slot);
  }
  return sound;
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

bool Streams::Write(uint32_t number, Bytes message) {
  bool taken = false;
  With(number, [&](Slot& slot) {
    Stream& stream = *slot.stream;
    if (stream.blocked) stream.Push();
    taken = !stream.blocked;
    if (taken) stream.codec.Write(message);
  });
  return taken;
}

void Streams::Flush(uint32_t number) {
  With(number, [](Slot& slot) { slot.stream->Push(); });
}

}  // namespace statecraft
