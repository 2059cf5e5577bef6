#include "tests/support/http.h"

#include <httplib.h>

#include <chrono>
#include <stdexcept>
#include <thread>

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

void Eventually(const std::string& what, const std::function<bool()>& done) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!done()) {
    if (std::chrono::steady_clock::now() > limit)
      throw std::runtime_error("gave up waiting for " + what);
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

}  // namespace statecraft
