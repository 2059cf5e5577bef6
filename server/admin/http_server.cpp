#include "server/admin/http_server.h"

#include <microhttpd.h>
#include <netdb.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>

#include <condition_variable>
#include <list>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "shared/base/clock.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

// Shuts down the sockets whose requests are overdue. The library's own time-out is for each read,
// so a client could keep its connection for ever by sending a byte a second.
class RequestDeadlines {
 public:
  explicit RequestDeadlines(size_t most_waiting) : most_waiting_(most_waiting) {}

  void Start(int socket) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.size() >= most_waiting_) CutOffFirst();
    waiting_.push_back({socket, Clock::now() + std::chrono::seconds(HttpServer::kPatienceSeconds)});
    changed_.notify_one();
  }
  /// Call before the socket is closed, as its number may then be used again.
  void Cancel(int socket) {
    const std::scoped_lock lock(mutex_);
    waiting_.remove_if([&](const Entry& it) { return it.socket == socket; });
  }

 private:
  struct Entry {
    int socket = -1;
    Time deadline;
  };

  void CutOffFirst() {
    shutdown(waiting_.front().socket, SHUT_RDWR);
    waiting_.pop_front();
  }

  void Run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return !waiting_.empty(); }) &&
           !stop.stop_requested()) {
      if (const Entry first = waiting_.front(); Clock::now() < first.deadline) {
        changed_.wait_until(lock, stop, first.deadline, [] { return false; });
      } else {
        CutOffFirst();
      }
    }
  }

  size_t most_waiting_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  /// The soonest first.
  std::list<Entry> waiting_;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

int SocketOf(MHD_Connection* connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

MHD_Result AddHeader(void* request, MHD_ValueKind /*kind*/, const char* name, const char* value) {
  static_cast<HttpRequest*>(request)->headers.emplace(Fold(name), value != nullptr ? value : "");
  return MHD_YES;
}

std::optional<HttpReply> RefuseBody(const HttpRequest& request) {
  if (request.headers.contains("transfer-encoding") || request.headers.contains("content-encoding"))
    return HttpReply::Error(411, "a body must be plain, with a Content-Length");
  if (ParseNumber(request.Header("content-length")).value_or(0) > HttpServer::kLargestBody)
    return HttpReply::Error(413,
                            Format("a body is at most {} KiB", HttpServer::kLargestBody / 1024));
  return std::nullopt;
}

}  // namespace

HttpReply HttpReply::Error(int status, const std::string& why) {
  using nlohmann::json;
  return {status, json{{"error", why}}.dump(-1, ' ', false, json::error_handler_t::replace) + "\n"};
}

class HttpServer::Daemon {
 public:
  Daemon(const std::string& address, uint16_t port, size_t most_connections, Headers headers,
         Handler handler)
      : headers_(std::move(headers)),
        handler_(std::move(handler)),
        most_connections_(most_connections),
        deadlines_(most_connections / 2) {
    headers_["Connection"] = "close";
    const addrinfo wanted{.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
    std::unique_ptr<addrinfo, void (*)(addrinfo*)> found(nullptr, freeaddrinfo);
    const int fault =
        getaddrinfo(address.c_str(), std::to_string(port).c_str(), &wanted, std::out_ptr(found));
    for (const addrinfo* it = found.get(); it != nullptr && !daemon_; it = it->ai_next) Listen(*it);
    if (!daemon_)
      throw std::runtime_error(
          Format("cannot listen on TCP port {} of {}: {}", port, address,
                 fault != 0 ? gai_strerror(fault) : "it is in use, or not this machine's"));
  }

  uint16_t port() const {
    return MHD_get_daemon_info(daemon_.get(), MHD_DAEMON_INFO_BIND_PORT)->port;
  }

 private:
  void Listen(const addrinfo& address) {
    const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                           MHD_USE_ITC | (address.ai_family == AF_INET6 ? MHD_USE_DUAL_STACK : 0);
    daemon_.reset(
        MHD_start_daemon(flags, 0, nullptr, nullptr, OnRequest, this,                            //
                         MHD_OPTION_SOCK_ADDR, address.ai_addr,                                  //
                         MHD_OPTION_CONNECTION_LIMIT, static_cast<unsigned>(most_connections_),  //
                         MHD_OPTION_CONNECTION_MEMORY_LIMIT, kLargestHead,                       //
                         MHD_OPTION_CONNECTION_TIMEOUT, kPatienceSeconds,                        //
                         MHD_OPTION_NOTIFY_CONNECTION, OnConnection, this,                       //
                         MHD_OPTION_NOTIFY_COMPLETED, OnCompleted, nullptr, MHD_OPTION_END));
  }

  static void OnConnection(void* self, MHD_Connection* connection, void** /*context*/,
                           MHD_ConnectionNotificationCode change) {
    RequestDeadlines& deadlines = static_cast<Daemon*>(self)->deadlines_;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) return deadlines.Start(SocketOf(connection));
    deadlines.Cancel(SocketOf(connection));
  }

  // Called for the head, for each piece of the body, and once more at the end.
  static MHD_Result OnRequest(void* self, MHD_Connection* connection, const char* path,
                              const char* method, const char* /*version*/, const char* piece,
                              size_t* piece_size, void** context) try {
    Daemon& daemon = *static_cast<Daemon*>(self);
    auto* request = static_cast<HttpRequest*>(*context);
    if (request == nullptr) {
      *context = request = new HttpRequest{method, path};
      MHD_get_connection_values(connection, MHD_HEADER_KIND, AddHeader, request);
      const std::optional<HttpReply> refusal = RefuseBody(*request);
      return refusal ? daemon.Send(connection, *refusal) : MHD_YES;
    }
    if (*piece_size > 0) {
      request->body.append(piece, std::exchange(*piece_size, 0));
      return request->body.size() <= kLargestBody ? MHD_YES : MHD_NO;
    }
    daemon.deadlines_.Cancel(SocketOf(connection));
    return daemon.Send(connection, daemon.handler_(*request));
  } catch (const std::exception&) {
    return MHD_NO;
  }

  static void OnCompleted(void* /*self*/, MHD_Connection* /*connection*/, void** context,
                          MHD_RequestTerminationCode /*how*/) {
    delete static_cast<HttpRequest*>(std::exchange(*context, nullptr));
  }

  MHD_Result Send(MHD_Connection* connection, HttpReply reply) const {
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> response(
        MHD_create_response_from_buffer(reply.body.size(), reply.body.data(),
                                        MHD_RESPMEM_MUST_COPY),
        MHD_destroy_response);
    if (!response) return MHD_NO;
    MHD_add_response_header(response.get(), "Content-Type", reply.type);
    for (const auto& [name, value] : headers_)
      MHD_add_response_header(response.get(), name.c_str(), value.c_str());
    return MHD_queue_response(connection, reply.status, response.get());
  }

  Headers headers_;
  Handler handler_;
  size_t most_connections_;
  RequestDeadlines deadlines_;
  std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon_{nullptr, MHD_stop_daemon};
};

HttpServer::HttpServer(const std::string& address, uint16_t port, size_t most_connections,
                       Headers headers, Handler handler)
    : daemon_(std::make_unique<Daemon>(address, port, most_connections, std::move(headers),
                                       std::move(handler))) {}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return daemon_->port(); }

}  // namespace statecraft
