#pragma once

#include <array>

#include "shared/transport/connection.h"
#include "shared/transport/link.h"

namespace statecraft {

/// Where a client meets its socket. It counts the traffic, and can make the link worse on purpose.
class LinkConditioner final : public DatagramSink {
 public:
  explicit LinkConditioner(DatagramSink& socket)
      : socket_(socket), up_({}, RandomWord()), down_({}, RandomWord()) {}

  /// For each direction.
  void set_faults(const LinkFaults& faults) { up_.faults() = down_.faults() = faults; }
  const LinkFaults& faults() const { return up_.faults(); }

  uint64_t bytes_up() const { return bytes_up_; }
  uint64_t bytes_down() const { return bytes_down_; }

  void SetWebUrl(const Route& route, std::string_view url) override {
    socket_.SetWebUrl(route, url);
  }
  DatagramBuffer Buffer() override { return socket_.Buffer(); }
  void Send(const Route& route, size_t size) override {
    bytes_up_ += size;
    // Nobody may be left to let a delayed goodbye through.
    if (faults() == LinkFaults() ||
        socket_.Buffer()[0] == static_cast<uint8_t>(PacketType::kGoodbye))
      return socket_.Send(route, size);
    up_.Send(socket_.Buffer().first(size), now_, route);
  }

  /// Hands a datagram to `deliver(datagram, arrived)`, now or from a later Advance or never.
  template <typename Deliver>
  void Receive(std::span<uint8_t> datagram, Time now, Deliver deliver) {
    now_ = now;
    if (faults() != LinkFaults()) return down_.Send(datagram, now);
    bytes_down_ += datagram.size();
    deliver(datagram, now);
  }

  /// Lets through what has been held long enough.
  template <typename Deliver>
  void Advance(Time now, Deliver deliver) {
    for (Time arrived; auto datagram = down_.Receive(now, &arrived);) {
      now_ = arrived;
      bytes_down_ += datagram->size();
      deliver(*datagram, arrived);
    }
    now_ = now;
    for (Route route; const auto datagram = up_.Receive(now, nullptr, &route);) {
      std::ranges::copy(*datagram, socket_.Buffer().begin());
      socket_.Send(route, datagram->size());
    }
  }

 private:
  DatagramSink& socket_;
  Link up_;
  Link down_;
  Time now_;
  uint64_t bytes_up_ = 0;
  uint64_t bytes_down_ = 0;
};

}  // namespace statecraft
