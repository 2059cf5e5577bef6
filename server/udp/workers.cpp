#include "server/udp/workers.h"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>

#include <thread>

#include "server/udp/batch_socket.h"
#include "server/web/stream_lane.h"

namespace statecraft {

// Drives a task with a socket and the clock. With rooms to step, it reads its socket on their
// schedule, as waking for each datagram would cost more than the game does. With none, it sleeps
// until something arrives.
class Workers::Worker {
 public:
  explicit Worker(std::unique_ptr<BatchSocket> socket) : socket_(std::move(socket)) {}
  ~Worker() {
    Stop();
    if (task_) task_->set_wake(nullptr);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  void Start(const MakeTask& make, uint8_t index, Streams* streams) {
    if (streams != nullptr) lane_ = std::make_unique<StreamLane>(*streams, index, *socket_);
    task_ = make(index, lane_ ? static_cast<DatagramSink&>(*lane_) : *socket_);
    task_->set_wake([this] {
      asio::post(io_, [this] {
        if (watcher_.is_open()) Turn();
      });
    });
    asio::post(io_, [this] { Turn(); });
    thread_ = std::jthread([this] {
      io_.run();
      StopWatching();
    });
  }

  void Stop() {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  /// Call once every worker has stopped, so that no connection is on its way between two.
  Counters SayGoodbye() {
    if (!task_) return {};
    task_->Stop(Clock::now());
    Flush();
    return task_->counters();
  }

 private:
  // True if it stopped with more to come, so that a flood cannot keep the rooms from stepping.
  bool Drain(Time now) {
    constexpr int kMostBatches = 32;
    for (int batch = 0; batch < kMostBatches; ++batch) {
      const std::span<const BatchSocket::Arrival> arrivals = socket_->Receive();
      for (const BatchSocket::Arrival& it : arrivals) task_->Expect(it.datagram);
      for (const BatchSocket::Arrival& it : arrivals) task_->Receive(it.datagram, it.route, now);
      if (arrivals.size() < BatchSocket::kBatch) return false;
    }
    return true;
  }

  void Flush() {
    socket_->Flush();
    if (lane_) lane_->Flush();
  }

  void StopWatching() {
    if (watcher_.is_open()) watcher_.release();
    if (lane_watcher_.is_open()) lane_watcher_.release();
  }

  void Turn() {
    StopWatching();
    const Time now = Clock::now();
    bool flooded = Drain(now);
    if (lane_ && lane_->Drain(*task_, now)) flooded = true;
    task_->Advance(now);
    Flush();

    Time due = flooded ? now : task_->NextDue();
    const bool idle = due == Time::max();
    // A default buffer holds only a few hundred datagrams.
    if (!idle && !socket_->has_large_buffer()) due = std::min(due, now + kSlice / 2);
    const auto next_turn = [this, turn = ++turns_](const std::error_code& cancelled) {
      // Something else may have woken it first.
      if (!cancelled && turn == turns_) Turn();
    };
    if (!idle) {
      timer_.expires_at(due);
      timer_.async_wait(next_turn);
    }
    if (due <= now + kStepDuration * 2) return;
    watcher_.assign(socket_->descriptor());
    watcher_.async_wait(asio::posix::stream_descriptor::wait_read, next_turn);
    if (!lane_) return;
    lane_watcher_.assign(lane_->descriptor());
    lane_watcher_.async_wait(asio::posix::stream_descriptor::wait_read, next_turn);
  }

  uint64_t turns_ = 0;
  asio::io_context io_{1};
  asio::steady_timer timer_{io_};
  /// Open only while the worker is idle.
  asio::posix::stream_descriptor watcher_{io_};
  asio::posix::stream_descriptor lane_watcher_{io_};
  std::unique_ptr<BatchSocket> socket_;
  std::unique_ptr<StreamLane> lane_;
  std::unique_ptr<WorkerTask> task_;
  std::jthread thread_;
};

Workers::Workers(size_t count, const std::string& address, uint16_t port) {
  for (std::unique_ptr<BatchSocket>& socket : BatchSocket::OpenGroup(address, port, count)) {
    port_ = socket->port();
    workers_.push_back(std::make_unique<Worker>(std::move(socket)));
  }
}

Workers::~Workers() { Stop(); }

void Workers::Start(const MakeTask& make, Streams* streams) {
  for (size_t index = 0; index < workers_.size(); ++index)
    workers_[index]->Start(make, index, streams);
}

Counters Workers::Stop() {
  for (const std::unique_ptr<Worker>& worker : workers_) worker->Stop();
  Counters total;
  for (const std::unique_ptr<Worker>& worker : workers_) total += worker->SayGoodbye();
  return total;
}

}  // namespace statecraft
