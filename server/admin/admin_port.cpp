#include "server/admin/admin_port.h"

#include <stdexcept>

#include "server/admin/api.h"
#include "server/admin/dashboard.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

constexpr size_t kShortestToken = 16;

const DashboardFile* FindFile(const std::string& path) {
  const std::span<const DashboardFile> files = DashboardFiles();
  const auto found = std::ranges::find(
      files, path == "/" ? "index.html" : path.substr(std::min<size_t>(path.size(), 1)),
      &DashboardFile::name);
  return found != files.end() ? &*found : nullptr;
}

bool IsFromAnotherSite(const HttpRequest& request) {
  const std::string site = request.Header("sec-fetch-site");
  if (site == "cross-site" || site == "same-site") return true;
  // A proxy may have rewritten the Host. No other site's page can send either of these.
  if (site == "same-origin" || request.headers.contains("statecraft-dashboard")) return false;
  const std::string host = request.Header("host");
  const std::string origin = request.Header("origin");
  return request.headers.contains("origin") && origin != "http://" + host &&
         origin != "https://" + host;
}

std::string BearerToken(const HttpRequest& request) {
  constexpr std::string_view kScheme = "bearer ";
  const std::string header = request.Header("authorization");
  return Fold(header.substr(0, kScheme.size())) == kScheme
             ? std::string(Trim(std::string_view(header).substr(kScheme.size())))
             : "";
}

std::optional<HttpReply> Refuse(const HttpRequest& request, const std::string& token) {
  const std::string host = request.Header("host");
  const bool is_page = request.method == "GET" && FindFile(request.path) != nullptr;
  if (!is_page && IsFromAnotherSite(request))
    return HttpReply::Error(403, "another site's page may not use this port");
  if (token.empty()) {
    // A page whose own name has been pointed at 127.0.0.1 would otherwise count as this site's.
    try {
      if (!host.empty() && host[0] != ':' && NamesLoopback(HostPort::Parse(host).host))
        return std::nullopt;
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): then it names nothing
    }
    return HttpReply::Error(403,
                            "without a token, the Host must be localhost or a loopback address");
  }
  const bool tells_nothing = is_page || request.path == "/healthz" || request.path == "/readyz";
  if (tells_nothing || SameSecret(HashOf(BearerToken(request)), HashOf(token))) return std::nullopt;
  return HttpReply::Error(401, "give the admin token, as 'Authorization: Bearer ...'");
}

HttpReply Answer(const HttpRequest& request, Host& server, Operations& operations) {
  const bool post = request.method == "POST";
  if (!post && request.method != "GET" && request.method != "HEAD")
    return HttpReply::Error(405, "only GET and POST are served");
  if (const DashboardFile* file = post ? nullptr : FindFile(request.path))
    return {200, std::string(file->content), file->type};
  return AnswerApi(server, operations, post, request.path, request.body);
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

AdminPort::AdminPort(const AdminSettings& settings, Host& server, Operations& operations) {
  settings.Check();
  const HttpHeaders headers = {
      {"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-store"}};
  const auto answer = [&server, &operations, token = settings.token](const HttpRequest& request) {
    const std::optional<HttpReply> refusal = Refuse(request, token);
    return refusal ? *refusal : Answer(request, server, operations);
  };
  try {
    http_.emplace(HttpSettings{.address = settings.address,
                               .port = settings.port,
                               .most_connections = settings.most_connections,
                               .most_waiting = settings.most_connections / 2,
                               .patience = std::chrono::seconds(2),
                               .largest_head = 65'536,
                               .handler_waits = true,
                               .headers = headers},
                  answer);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string(error.what()) +
                             "; give another --admin-port, or --no-admin");
  }
}

}  // namespace statecraft
