#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "server/access/address_book.h"
#include "server/http/http_server.h"
#include "shared/base/ring.h"
#include "shared/websocket/websocket.h"

namespace statecraft {

/// A server's WebSocket connections. One worker at a time reads each: the one that its last message
/// was for. Any may write to it. No call waits for the network, and all are safe from any thread.
class Streams {
 public:
  /// A stream's number has its place in the low half, and how often that has been used in the high.
  static constexpr size_t kMost = 1 << 16;
  /// A stream that has been sent no sealed packet for so long has no live connection, and is
  /// closed.
  static constexpr std::chrono::seconds kIdleLimit{15};
  /// So is one that sends more frames than this, which is far over what a connection is allowed.
  static constexpr Rate kFrames{4000, 8000};

  /// A message that one worker has read for another.
  struct Stray {
    std::vector<uint8_t> message;
    Route route;
  };
  struct Reading {
    Route route;
    /// Pings and the like too.
    size_t frames = 0;
  };
  /// In Ready's list, in place of a stream.
  static constexpr uint32_t kStrays = 0;

  /// Throws std::system_error.
  Streams(size_t workers, size_t most);
  ~Streams();

  size_t workers() const;
  size_t size() const;
  bool full() const { return size() == most_; }

  /// Takes a connection that has shaken hands, unless it is full or has been closed.
  void Add(UpgradedSocket socket, const Ip& address, AddressBook::Lease lease, Time now);
  /// Call about once a second.
  void CloseIdle(Time now);
  /// For good.
  void CloseAll();

  /// It is readable while Ready would give something.
  int descriptor(size_t worker) const;
  /// Adds streams that this worker must read, as each is given only once for what has come. True if
  /// there may be more.
  bool Ready(size_t worker, Ring<uint32_t>& numbers) const;
  /// Adds the messages that have come, up to a few kilobytes.
  Reading Read(uint32_t number, MessageBatch& messages, Time now);
  /// Gives a worker a message, and the reading of its stream. False if it has too many already.
  bool Pass(size_t worker, Bytes message, const Route& route);
  std::vector<Stray> TakeStrays(size_t worker);

  /// Sends a message, or keeps it to go with the next if `more` follow at once. False if the stream
  /// is closed,
  /// or the network has not taken what came before: a slow stream loses messages, as a slow link
  /// would, and gets no backlog.
  bool Write(uint32_t number, Bytes message, bool more = false);
  /// Starts to load what Read and Write use.
  void Warm(uint32_t number) const;

 private:
  struct Stream;
  struct Reader;
  /// A place for a stream, and the lock for whichever has it.
  struct Slot;
  static constexpr size_t kSlotsInChunk = 256;

  Slot& SlotOf(uint32_t number) const;
  /// Calls `use` with the slot locked, if the stream is still open.
  template <typename Use>
  void With(uint32_t number, Use use);
  /// These need the slot's lock. Decode returns how many frames there were, and may close the
  /// stream.
  size_t Decode(Slot& slot, Bytes bytes, MessageBatch& messages, Time now);
  void Watch(Slot& slot, size_t worker);
  void Close(Slot& slot);

  const size_t most_;
  /// Each is filled when its first place is used, and then stays where it is.
  mutable std::vector<std::vector<Slot>> chunks_;
  std::vector<Reader> readers_;
  mutable std::mutex mutex_;
  /// Places that have been used and are free, and how many have been used at all.
  Ring<uint32_t> free_;
  uint32_t used_ = 0;
  bool closed_ = false;
};

}  // namespace statecraft
