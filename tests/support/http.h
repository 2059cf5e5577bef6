#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <string>

namespace statecraft {

struct HttpAnswer {
  /// 0 if there was none.
  int status = 0;
  std::string body;

  nlohmann::json json() const { return nlohmann::json::parse(body); }
};

/// Makes requests to a port of 127.0.0.1.
struct Http {
  HttpAnswer Get(const std::string& path) const { return Send("GET", path, ""); }
  HttpAnswer Post(const std::string& path,
                  const nlohmann::json& body = nlohmann::json::object()) const {
    return Send("POST", path, body.dump());
  }
  HttpAnswer Send(const std::string& method, const std::string& path,
                  const std::string& body) const;

  std::string port;
  std::map<std::string, std::string> headers;
};

/// A TCP port of 127.0.0.1 that is free just now.
std::string FreePort();

/// Waits until the server with this admin port has `count` players, and then for a second's steps,
/// as a player has a seat before the first snapshot.
void AwaitPlayers(const Http& admin, int count);

}  // namespace statecraft
