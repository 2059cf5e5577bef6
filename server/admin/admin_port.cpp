#include "server/admin/admin_port.h"

#include <fmt/format.h>
#include <httplib.h>

#include <stdexcept>

#include "server/admin/api.h"
#include "server/admin/bounded_http.h"
#include "server/admin/dashboard.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using httplib::Request;
using httplib::Response;

constexpr size_t kThreads = 4;
constexpr size_t kLargestBody = 16'384;
constexpr size_t kShortestToken = 16;

bool NamesLoopback(const std::string& host) {
  const std::optional<Ip> ip = ParseIp(host);
  return ip ? IsLoopback(*ip) : Fold(host) == "localhost";
}

const DashboardFile* FindFile(const std::string& path) {
  const std::span<const DashboardFile> files = DashboardFiles();
  const auto found = std::ranges::find(
      files, path == "/" ? "index.html" : path.substr(std::min<size_t>(path.size(), 1)),
      &DashboardFile::name);
  return found != files.end() ? &*found : nullptr;
}

std::optional<ApiReply> Refuse(const Request& request, const std::string& token) {
  const std::string host = request.get_header_value("Host");
  const std::string origin = request.get_header_value("Origin");
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  const bool is_page = request.method == "GET" && FindFile(request.path) != nullptr;
  if ((request.has_header("Origin") && origin != "http://" + host && origin != "https://" + host) ||
      (!is_page && (site == "cross-site" || site == "same-site"))) {
    return ApiError(403, "another site's page may not use this port");
  }
  if (token.empty()) {
    // A page whose own name has been pointed at 127.0.0.1 would otherwise count as this site's.
    try {
      if (!host.empty() && host[0] != ':' && NamesLoopback(HostPort::Parse(host).host))
        return std::nullopt;
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): then it names nothing
    }
    return ApiError(403, "without a token, the Host must be localhost or a loopback address");
  }
  const bool tells_nothing = is_page || request.path == "/healthz" || request.path == "/readyz";
  if (tells_nothing ||
      SameSecret(HashOf(request.get_header_value("Authorization")), HashOf("Bearer " + token)))
    return std::nullopt;
  return ApiError(401, "give the admin token, as 'Authorization: Bearer ...'");
}

void Send(const ApiReply& reply, Response& response) {
  response.status = reply.status;
  // With a provider it is not compressed, which would cost far more than the answer did.
  response.set_content_provider(
      reply.body.size(), reply.type,
      [body = reply.body](size_t at, size_t size, httplib::DataSink& sink) {
        return at + size <= body.size() && sink.write(&body[at], size);
      });
}

}  // namespace

void AdminSettings::Check() const {
  if (token.empty() && !NamesLoopback(address))
    throw std::runtime_error(
        "an admin port that is not on loopback needs --admin-token-file or STATECRAFT_ADMIN_TOKEN");
  if (!token.empty() && token.size() < kShortestToken)
    throw std::runtime_error(
        "the admin token must be at least 16 bytes; make one with: openssl rand -hex 16");
}

AdminPort::AdminPort(const AdminSettings& settings, Commons& commons, Operations& operations)
    : http_(std::make_unique<BoundedHttp>()) {
  settings.Check();
  http_->new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // Its own choice would let a second server share the port.
  http_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  http_->set_payload_max_length(kLargestBody);
  http_->set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});

  const auto answer = [&commons, &operations](const Request& request, Response& response) {
    const bool post = request.method == "POST";
    if (!post && request.method != "GET" && request.method != "HEAD")
      return Send(ApiError(405, "only GET and POST are served"), response);
    const DashboardFile* file = post ? nullptr : FindFile(request.path);
    Send(file != nullptr ? ApiReply{200, std::string(file->content), file->type}
                         : AnswerApi(commons, operations, post, request.path, request.body),
         response);
  };
  http_->set_pre_routing_handler([answer, token = settings.token](const Request& request,
                                                                  Response& response) {
    using Outcome = httplib::Server::HandlerResponse;
    if (const std::optional<ApiReply> refusal = Refuse(request, token)) {
      Send(*refusal, response);
    } else if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")) {
      Send(ApiError(411, "a body must be plain, with a Content-Length"), response);
    } else if (request.method == "POST" && request.has_header("Content-Length")) {
      // Only a route is given the body.
      return Outcome::Unhandled;
    } else {
      answer(request, response);
    }
    return Outcome::Handled;
  });
  http_->Post("/api/[a-z]{1,16}", answer);

  const int port = settings.port == 0 ? http_->bind_to_any_port(settings.address)
                   : http_->bind_to_port(settings.address, settings.port) ? settings.port
                                                                          : -1;
  if (port < 0)
    throw std::runtime_error(
        fmt::format("cannot listen on TCP port {} of {}; give another --admin-port, or --no-admin",
                    settings.port, settings.address));
  port_ = port;
  thread_ = std::thread([this] { http_->listen_after_bind(); });
  // Until then it could not be stopped.
  while (!http_->is_running()) std::this_thread::yield();
}

AdminPort::~AdminPort() {
  http_->stop();
  thread_.join();
}

}  // namespace statecraft
