#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "shared/transport/address.h"

struct redisContext;  // NOLINT(readability-identifier-naming): hiredis names it

namespace statecraft {

struct RedisUrl {
  HostPort server;
  std::string user;
  std::string password;
  int database = 0;

  /// Reads "redis://[[user:]password@]host[:port][/database]", as redis-cli does. Throws
  /// std::runtime_error, which never quotes it.
  static RedisUrl Parse(const std::string& text);
};

/// Redis was reached, and will go on saying no.
struct RedisRefusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A blocking connection that runs Lua scripts, for one thread. It connects when it needs to. Each
/// call waits a second or so at most, and throws std::runtime_error.
class Redis {
 public:
  /// A script's arguments, or the flat list that it returns.
  using Texts = std::vector<std::string>;

  explicit Redis(RedisUrl url);
  ~Redis();

  void Connect();
  /// This end's address, once connected.
  std::string local_address() const;

  Texts Run(const std::string& script, const Texts& arguments) {
    return RunEach(script, {arguments})[0];
  }
  /// Runs it once for each list of arguments, all in one round trip. If the connection
  /// turns out to be stale it starts again on a new one, so a script may be run twice.
  std::vector<Texts> RunEach(const std::string& script, const std::vector<Texts>& calls);

 private:
  std::vector<Texts> TryEach(const std::string& script, const std::vector<Texts>& calls);
  void Send(const Texts& words);
  Texts Receive();
  [[noreturn]] void Fail(const std::string& why);

  RedisUrl url_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  /// The scripts that this connection has loaded, and their hashes.
  std::map<std::string, std::string> loaded_;
};

/// What all of a game's keys start with.
std::string RedisPrefix(const std::string& game);
/// Stands for users' text in a key, so that a key has nothing but hex digits.
std::string RedisName(const std::string& text);

}  // namespace statecraft
