#pragma once

#include <array>
#include <utility>
#include <vector>

#include "shared/transport/connection.h"

namespace statecraft {

/// A sink that hands on a copy of each datagram.
class CopyingSink : public DatagramSink {
 public:
  DatagramBuffer Buffer() final { return buffer_; }
  void Send(const Route& route, size_t size) final {
    Take(route, {buffer_.begin(), buffer_.begin() + static_cast<ptrdiff_t>(size)});
  }

 private:
  virtual void Take(const Route& route, std::vector<uint8_t> datagram) = 0;

  std::array<uint8_t, kLargestDatagram> buffer_{};
};

/// Keeps what is sent, for its owner to deliver.
class Outbox final : public CopyingSink {
 public:
  std::vector<std::pair<Route, std::vector<uint8_t>>> sent;

 private:
  void Take(const Route& route, std::vector<uint8_t> datagram) override {
    sent.emplace_back(route, std::move(datagram));
  }
};

}  // namespace statecraft
