#include "server/redis/redis.h"

#include <hiredis/hiredis.h>
#include <netdb.h>
#include <sys/socket.h>

#include <array>
#include <regex>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/transport/keys.h"

namespace statecraft {
namespace {

constexpr uint16_t kRedisPort = 6379;
constexpr timeval kPatience{1, 0};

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
  const std::regex form(
      R"((?:(?:redis|valkey)://)?(?:([^:]*):(.*)@)?([^/@:\[]+|\[[^\]]+\])(:\d+)?(?:/(\d{0,4}))?)",
      std::regex::icase);
  if (Fold(text).starts_with("rediss:"))
    throw std::runtime_error("--redis: TLS is not supported; use a private network or a tunnel");
  std::smatch parts;
  if (text.size() > kLongest || !std::regex_match(text, parts, form))
    throw std::runtime_error("--redis: expected redis://[[user]:password@]host[:port][/database]");
  return {HostPort::Parse(parts[3].str() + parts[4].str(), kRedisPort), Unescaped(parts[1]),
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
  if (!url_.password.empty()) {
    Send(url_.user.empty() ? Texts{"AUTH", url_.password}
                           : Texts{"AUTH", url_.user, url_.password});
    Receive();
  }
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
  const std::string words = Format("Redis at {}: {}", url_.server.ToString(), Printable(why));
  const bool for_good = why.starts_with("WRONGPASS") || why.starts_with("NOAUTH") ||
                        why.starts_with("ERR AUTH") || why.starts_with("ERR DB index");
  context_.reset();
  if (for_good) throw RedisRefusal(words);
  throw std::runtime_error(words);
}

std::string RedisName(const std::string& text) { return ToHex(HashOf(text)).substr(0, 32); }

// The 1 is the version of all that is stored under it.
std::string RedisPrefix(const std::string& game) {
  return "statecraft:1:" + RedisName(Fold(game)).substr(0, 12) + ":";
}

}  // namespace statecraft
