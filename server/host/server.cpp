#include "server/host/server.h"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>

#include <thread>

#include "server/host/batch_socket.h"
#include "server/host/shard.h"

namespace statecraft {

// Drives a shard with a socket and the clock. With rooms to step, it reads its socket on their
// schedule, as waking for each datagram would cost more than the game does. With none, it sleeps
// until something arrives.
class Server::Worker {
 public:
  Worker(Commons& commons, uint8_t index, std::unique_ptr<BatchSocket> socket)
      : socket_(std::move(socket)), shard_(commons, index, *socket_, Clock::now) {
    commons.mailboxes[index].set_wake([this] {
      asio::post(io_, [this] {
        if (watcher_.is_open()) Turn();
      });
    });
  }

  ~Worker() { Stop(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  void Start() {
    asio::post(io_, [this] { Turn(); });
    thread_ = std::thread([this] {
      io_.run();
      if (watcher_.is_open()) watcher_.release();
    });
  }

  void Stop() {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  /// Call once every worker has stopped, so that no peer is on its way between two.
  const Counters& SayGoodbye() {
    shard_.Stop(Clock::now());
    socket_->Flush();
    return shard_.counters();
  }

 private:
  // True if it stopped with more to come, so that a flood cannot keep the rooms from stepping.
  bool Drain(Time now) {
    constexpr int kMostBatches = 64;
    for (int batch = 0; batch < kMostBatches; ++batch) {
      const std::span<const BatchSocket::Arrival> arrivals = socket_->Receive();
      for (const BatchSocket::Arrival& it : arrivals) shard_.Expect(it.datagram);
      for (const BatchSocket::Arrival& it : arrivals) shard_.Receive(it.datagram, it.route, now);
      if (arrivals.size() < BatchSocket::kBatch) return false;
    }
    return true;
  }

  void Turn() {
    if (watcher_.is_open()) watcher_.release();
    const Time now = Clock::now();
    const bool flooded = Drain(now);
    shard_.ReadMail(now);
    shard_.Advance(now);
    socket_->Flush();

    const std::optional<Time> due = flooded ? now : shard_.NextDue();
    const auto next_turn = [this](const std::error_code& cancelled) {
      if (!cancelled) Turn();
    };
    if (due) {
      // A default buffer holds only a few hundred datagrams.
      timer_.expires_at(socket_->has_large_buffer() ? *due
                                                    : std::min(*due, now + Timetable::kSlice / 2));
      timer_.async_wait(next_turn);
    } else {
      watcher_.assign(socket_->descriptor());
      watcher_.async_wait(asio::posix::stream_descriptor::wait_read,
                          [this](const std::error_code& cancelled) {
                            // A letter may have woken it first.
                            if (!cancelled && watcher_.is_open()) Turn();
                          });
    }
  }

  asio::io_context io_{1};
  asio::steady_timer timer_{io_};
  /// Open only while the worker is idle.
  asio::posix::stream_descriptor watcher_{io_};
  std::unique_ptr<BatchSocket> socket_;
  Shard shard_;
  std::thread thread_;
};

Server::Server(std::shared_ptr<const Game> game, const HostSettings& settings,
               const std::string& address, uint16_t port)
    : commons_(std::move(game), settings) {
  for (std::unique_ptr<BatchSocket>& socket :
       BatchSocket::OpenGroup(address, port, settings.workers)) {
    port_ = socket->port();
    workers_.push_back(std::make_unique<Worker>(commons_, workers_.size(), std::move(socket)));
  }
  for (const std::unique_ptr<Worker>& worker : workers_) worker->Start();
}

Server::~Server() { Stop(); }

Counters Server::Stop() {
  for (const std::unique_ptr<Worker>& worker : workers_) worker->Stop();
  Counters total;
  for (const std::unique_ptr<Worker>& worker : workers_) {
    const Counters& counters = worker->SayGoodbye();
    total.joins += counters.joins;
    std::ranges::transform(total.drops, counters.drops, total.drops.begin(), std::plus());
  }
  return total;
}

}  // namespace statecraft
