#include "server/http/http_server.h"

#include <microhttpd.h>
#include <netdb.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>

#include <stdexcept>

#include "server/http/deadlines.h"
#include "server/http/event_loop.h"
#include "server/http/short_queues.h"
#include "server/http/tls_relay.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/host_names.h"

namespace statecraft {

namespace {

struct Exchange {
  HttpRequest request;
  std::function<void(UpgradedSocket)> upgrade;
};

int SocketOf(MHD_Connection* connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

Ip PeerOf(MHD_Connection* connection) {
  const sockaddr* address =
      MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(address, address->sa_family == AF_INET6 ? sizeof(sockaddr_in6) : sizeof(sockaddr_in),
              text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  return ParseIp(text.data()).value_or(Ip{});
}

MHD_Result AddHeader(void* request, MHD_ValueKind /*kind*/, const char* name, const char* value) {
  const auto [header, first] = static_cast<HttpRequest*>(request)->headers.try_emplace(Fold(name));
  header->second.append(first ? "" : ", ").append(value != nullptr ? value : "");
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
  Daemon(HttpSettings settings, Handler handler)
      : settings_(std::move(settings)),
        handler_(std::move(handler)),
        deadlines_(settings_.most_waiting, settings_.patience) {
    if (!settings_.certificate.empty() || !settings_.private_key.empty())
      tls_ = std::make_unique<TlsRelay>(settings_.certificate, settings_.private_key);
    int fault = Listen(settings_.address.empty() ? "::" : settings_.address);
    // The machine may have no IPv6.
    if (!daemon_ && settings_.address.empty()) fault = Listen("0.0.0.0");
    if (!daemon_)
      throw CannotListen(
          Format("cannot listen on TCP port {}{}: {}", settings_.port,
                 settings_.address.empty() ? "" : " of " + settings_.address,
                 fault != 0 ? gai_strerror(fault) : "it is in use, or not this machine's"));
    if (!settings_.handler_waits) loop_.Start(daemon_.get(), tls_.get());
  }

  uint16_t port() const {
    return tls_ ? tls_->port()
                : MHD_get_daemon_info(daemon_.get(), MHD_DAEMON_INFO_BIND_PORT)->port;
  }

 private:
  // Returns what getaddrinfo did.
  int Listen(const std::string& host) {
    const addrinfo wanted{.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
    std::unique_ptr<addrinfo, void (*)(addrinfo*)> found(nullptr, freeaddrinfo);
    const int fault = getaddrinfo(host.c_str(), std::to_string(settings_.port).c_str(), &wanted,
                                  std::out_ptr(found));
    for (const addrinfo* it = found.get(); it != nullptr && !daemon_; it = it->ai_next) Listen(*it);
    return fault;
  }

  void Listen(const addrinfo& address) {
    if (tls_ && !tls_->Listen(address)) return;
    const unsigned threading = settings_.handler_waits
                                   ? MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD
                                   : MHD_USE_EPOLL | MHD_ALLOW_UPGRADE;
    const unsigned flags = threading | MHD_USE_ITC |
                           (address.ai_family == AF_INET6 ? MHD_USE_DUAL_STACK : 0) |
                           (tls_ ? MHD_USE_NO_LISTEN_SOCKET : 0);
    daemon_.reset(MHD_start_daemon(
        flags, 0, nullptr, nullptr, OnRequest, this,                                       //
        MHD_OPTION_SOCK_ADDR, address.ai_addr,                                             //
        MHD_OPTION_CONNECTION_LIMIT, static_cast<unsigned>(settings_.most_connections),    //
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, settings_.largest_head,                        //
        MHD_OPTION_CONNECTION_TIMEOUT, static_cast<unsigned>(settings_.patience.count()),  //
        MHD_OPTION_NOTIFY_CONNECTION, OnConnection, this,                                  //
        MHD_OPTION_NOTIFY_COMPLETED, OnCompleted, nullptr,                                 //
        MHD_OPTION_END));
  }

  static void OnConnection(void* self, MHD_Connection* connection, void** /*context*/,
                           MHD_ConnectionNotificationCode change) {
    Deadlines& deadlines = static_cast<Daemon*>(self)->deadlines_;
    if (change == MHD_CONNECTION_NOTIFY_STARTED)
      return deadlines.Start(SocketOf(connection), PeerOf(connection));
    deadlines.Cancel(SocketOf(connection));
  }

  // Called for the head, for each piece of the body, and once more at the end.
  static MHD_Result OnRequest(void* self, MHD_Connection* connection, const char* path,
                              const char* method, const char* /*version*/, const char* piece,
                              size_t* piece_size, void** context) try {
    Daemon& daemon = *static_cast<Daemon*>(self);
    auto* exchange = static_cast<Exchange*>(*context);
    if (exchange == nullptr) {
      *context = exchange =
          new Exchange{{.method = method, .path = path, .peer = PeerOf(connection)}};
      MHD_get_connection_values(connection, MHD_HEADER_KIND, AddHeader, &exchange->request);
      const std::optional<HttpReply> refusal = RefuseBody(exchange->request);
      return refusal ? daemon.Send(connection, *refusal) : MHD_YES;
    }
    if (*piece_size > 0) {
      exchange->request.body.append(piece, std::exchange(*piece_size, 0));
      return exchange->request.body.size() <= kLargestBody ? MHD_YES : MHD_NO;
    }
    if (daemon.settings_.handler_waits) daemon.deadlines_.Cancel(SocketOf(connection));
    const HttpReply reply = daemon.handler_(exchange->request);
    exchange->upgrade = reply.upgrade;
    return daemon.Send(connection, reply);
  } catch (const std::exception&) {
    return MHD_NO;
  }

  static void OnUpgraded(void* self, MHD_Connection* connection, void* context, const char* early,
                         size_t early_size, MHD_socket socket,
                         MHD_UpgradeResponseHandle* handle) try {
    Daemon& daemon = *static_cast<Daemon*>(self);
    const std::shared_ptr<void> owner(
        handle, [&daemon](MHD_UpgradeResponseHandle* it) { daemon.loop_.Close(it); });
    daemon.deadlines_.Cancel(SocketOf(connection));
    KeepQueuesShort(socket);
    Exchange& exchange = *static_cast<Exchange*>(context);
    exchange.request = {};
    std::exchange(exchange.upgrade, nullptr)({socket, {early, early + early_size}, owner});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the owner has closed it
  }

  static void OnCompleted(void* /*self*/, MHD_Connection* /*connection*/, void** context,
                          MHD_RequestTerminationCode /*how*/) {
    delete static_cast<Exchange*>(std::exchange(*context, nullptr));
  }

  MHD_Response* ResponseFor(const HttpReply& reply) {
    if (reply.upgrade) return MHD_create_response_for_upgrade(OnUpgraded, this);
    const bool lasts = !reply.lasting_body.empty();
    const std::string_view body = lasts ? reply.lasting_body : reply.body;
    return MHD_create_response_from_buffer(body.size(), const_cast<char*>(body.data()),
                                           lasts ? MHD_RESPMEM_PERSISTENT : MHD_RESPMEM_MUST_COPY);
  }

  MHD_Result Send(MHD_Connection* connection, const HttpReply& reply) {
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> response(ResponseFor(reply),
                                                                          MHD_destroy_response);
    if (!response) return MHD_NO;
    HttpHeaders headers = reply.headers;
    if (!reply.upgrade) {
      headers.insert_range(settings_.headers);
      headers.insert({{"Content-Type", reply.type}, {"Connection", "close"}});
    }
    for (const auto& [name, value] : headers)
      MHD_add_response_header(response.get(), name.c_str(), value.c_str());
    return MHD_queue_response(connection, reply.status, response.get());
  }

  HttpSettings settings_;
  Handler handler_;
  /// Null without a certificate.
  std::unique_ptr<TlsRelay> tls_;
  Deadlines deadlines_;
  std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon_{nullptr, MHD_stop_daemon};
  EventLoop loop_;
};

HttpServer::HttpServer(HttpSettings settings, Handler handler)
    : daemon_(std::make_unique<Daemon>(std::move(settings), std::move(handler))) {}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return daemon_->port(); }

}  // namespace statecraft
