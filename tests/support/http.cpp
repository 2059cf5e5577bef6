#include "tests/support/http.h"

#include <httplib.h>

#include <stdexcept>

#include "shared/motion/steps.h"
#include "tests/support/eventually.h"

namespace statecraft {

HttpAnswer Http::Send(const std::string& method, const std::string& path,
                      const std::string& body) const {
  httplib::Client client("127.0.0.1", std::stoi(port));
  client.set_read_timeout(60);
  httplib::Request request;
  request.method = method;
  request.path = path;
  request.body = body;
  request.headers.insert(headers.begin(), headers.end());
  if (!body.empty()) request.set_header("Content-Type", "application/json");
  const httplib::Result result = client.send(request);
  return result ? HttpAnswer{result->status, result->body} : HttpAnswer();
}

std::string FreePort() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  const bool found = bind(probe, reinterpret_cast<sockaddr*>(&address), size) == 0 &&
                     getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size) == 0;
  close(probe);
  if (!found) throw std::runtime_error("there is no free port");
  return std::to_string(ntohs(address.sin_port));
}

void AwaitPlayers(const Http& admin, int count) {
  const auto status = [&](const char* key) -> int64_t {
    return admin.Get("/api/status").json()[key];
  };
  Eventually("the players", [&] { return status("players") == count; });
  const int64_t goal = status("steps") + kStepsPerSecond;
  Eventually("play", [&] { return status("steps") >= goal; });
}

}  // namespace statecraft
