#include "server/redis/redis.h"

#include <hiredis/hiredis.h>
#include <netdb.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <regex>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/transport/keys.h"

namespace statecraft {
namespace {

constexpr uint16_t kRedisPort = 6379;
constexpr timeval kPatience{1, 0};

// Redis has closed an idle connection, been restarted, or dropped its scripts.
struct StaleConnection : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string Unescaped(std::string text) {
  const std::regex escape("%([0-9a-fA-F]{2})");
  std::string plain;
  for (std::smatch found; std::regex_search(text, found, escape); text = found.suffix())
    plain += found.prefix().str() + static_cast<char>(std::stoi(found[1], nullptr, 16));
  return plain + text;
}

std::string TextOf(const redisReply& reply) {
  if (reply.type == REDIS_REPLY_INTEGER) return std::to_string(reply.integer);
  return reply.str != nullptr ? std::string(reply.str, reply.len) : "";
}

}  // namespace

RedisUrl RedisUrl::Parse(const std::string& text) {
  constexpr size_t kLongest = 1024;
  const std::regex form(R"((?:(?:([^:]*):)?(.*)@)?([^/@:?\[]*|\[[^\]]+\])(:\d+)?(?:/(\d{0,4}))?)");
  const auto malformed = [] {
    return std::runtime_error("--redis: expected redis://[[user:]password@]host[:port][/database]");
  };
  const size_t mark = text.find("://");
  const bool has_scheme = mark != std::string::npos;
  const std::string scheme = has_scheme ? Fold(text.substr(0, mark)) : "redis";
  if (scheme == "rediss" || scheme == "valkeys")
    throw std::runtime_error("--redis: TLS is not supported; use a private network or a tunnel");
  if ((scheme != "redis" && scheme != "valkey") || text.size() > kLongest) throw malformed();
  const std::string rest = has_scheme ? text.substr(mark + 3) : text;
  std::smatch parts;
  if (!std::regex_match(rest, parts, form)) throw malformed();
  const std::string host = parts[3].length() > 0 ? parts[3].str() : "127.0.0.1";
  return {HostPort::Parse(host + parts[4].str(), kRedisPort), Unescaped(parts[1]),
          Unescaped(parts[2]), parts[5].length() > 0 ? std::stoi(parts[5]) : 0};
}

Redis::Redis(RedisUrl url) : url_(std::move(url)), context_(nullptr, redisFree) {}

Redis::~Redis() = default;

void Redis::Connect() {
  if (context_) return;
  loaded_.clear();
  context_.reset(redisConnectWithTimeout(url_.server.host.c_str(), url_.server.port, kPatience));
  if (!context_) throw std::bad_alloc();
  if (context_->err != 0 || redisSetTimeout(context_.get(), kPatience) != REDIS_OK)
    Fail(context_->errstr);
  if (!url_.password.empty() || !url_.user.empty()) {
    Send(url_.user.empty() ? Texts{"AUTH", url_.password}
                           : Texts{"AUTH", url_.user, url_.password});
    Receive();
  }
  if (url_.database == 0) return;
  Send({"SELECT", std::to_string(url_.database)});
  Receive();
}

std::string Redis::local_address() const {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  std::array<char, NI_MAXHOST> text{};
  getsockname(context_->fd, reinterpret_cast<sockaddr*>(&address), &size);
  getnameinfo(reinterpret_cast<sockaddr*>(&address), size, text.data(), text.size(), nullptr, 0,
              NI_NUMERICHOST);
  return text.data();
}

std::vector<Redis::Texts> Redis::RunEach(const std::string& script,
                                         const std::vector<Texts>& calls) {
  const bool reused = context_ != nullptr;
  try {
    return TryEach(script, calls);
  } catch (const StaleConnection&) {
    if (!reused) throw;
    return TryEach(script, calls);
  }
}

std::vector<Redis::Texts> Redis::TryEach(const std::string& script,
                                         const std::vector<Texts>& calls) {
  Connect();
  if (!loaded_.contains(script)) {
    Send({"SCRIPT", "LOAD", script});
    const Texts hash = Receive();
    loaded_[script] = hash.at(0);
  }
  for (const Texts& arguments : calls) {
    Texts words = {"EVALSHA", loaded_.at(script), "0"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    Send(words);
  }
  std::vector<Texts> answers(calls.size());
  for (Texts& answer : answers) answer = Receive();
  return answers;
}

void Redis::Send(const Texts& words) {
  std::vector<const char*> starts;
  std::vector<size_t> sizes;
  for (const std::string& word : words) {
    starts.push_back(word.data());
    sizes.push_back(word.size());
  }
  if (redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), starts.data(),
                             sizes.data()) != REDIS_OK)
    Fail(context_->errstr);
}

Redis::Texts Redis::Receive() {
  void* received = nullptr;
  if (redisGetReply(context_.get(), &received) != REDIS_OK) Fail(context_->errstr);
  const std::unique_ptr<redisReply, void (*)(void*)> reply(static_cast<redisReply*>(received),
                                                           freeReplyObject);
  if (reply->type == REDIS_REPLY_ERROR) Fail(TextOf(*reply));
  if (reply->type != REDIS_REPLY_ARRAY) return {TextOf(*reply)};
  Texts texts(reply->elements);
  for (size_t i = 0; i < texts.size(); ++i) texts[i] = TextOf(*reply->element[i]);
  return texts;
}

// Later answers may be on their way, so the connection cannot be used again.
void Redis::Fail(const std::string& why) {
  const int cause = errno;
  const std::string words = Format("Redis at {}: {}", url_.server.ToString(), Printable(why));
  const bool for_good = why.starts_with("WRONGPASS") || why.starts_with("NOAUTH") ||
                        why.starts_with("ERR AUTH") || why.starts_with("ERR DB index");
  const bool stale = why.starts_with("NOSCRIPT") || context_->err == REDIS_ERR_EOF ||
                     (context_->err == REDIS_ERR_IO && (cause == ECONNRESET || cause == EPIPE));
  context_.reset();
  if (stale) throw StaleConnection(words);
  if (for_good) throw RedisRefusal(words);
  throw std::runtime_error(words);
}

std::string RedisName(const std::string& text) { return ToHex(HashOf(text)).substr(0, 32); }

// The 1 is the version of all that is stored under it.
std::string RedisPrefix(const std::string& game) {
  return "statecraft:1:" + RedisName(Fold(game)).substr(0, 12) + ":";
}

}  // namespace statecraft
