#include "server/saves/redis_saves.h"

#include "server/redis/scripts.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

class RedisSaves final : public SaveBackend {
 public:
  RedisSaves(const RedisUrl& url, const std::string& game, std::string server_id,
             std::unique_ptr<SaveBackend> local)
      : redis_(url),
        prefix_(RedisPrefix(game)),
        id_(std::move(server_id)),
        local_(std::move(local)) {}

  std::optional<NamedValues> Take(const std::string& player_id, bool insist) override {
    const Redis::Texts call = {prefix_, id_, RedisName(player_id), insist ? "insist" : ""};
    Redis::Texts answer;
    try {
      answer = redis_.Run(redis_scripts::TakeSaves(), call);
    } catch (const std::runtime_error&) {
      // The connection may only have been left over from before a restart of Redis.
      answer = redis_.Run(redis_scripts::TakeSaves(), call);
    }
    if (answer.at(0) == "busy") return std::nullopt;
    NamedValues values;
    for (size_t i = 1; i + 1 < answer.size(); i += 2) {
      const std::optional<double> value = ParseNumber(answer[i + 1]);
      if (!value)
        throw std::runtime_error(
            Format("the value of '{}' in Redis is not a number", Printable(answer[i])));
      values[answer[i]] = *value;
    }
    NamedValues older = local_ ? local_->Take(player_id, insist).value() : NamedValues();
    std::erase_if(older, [&](const auto& it) { return values.contains(it.first); });
    if (!older.empty()) Write({{player_id, older}});
    values.merge(older);
    return values;
  }

  std::vector<std::string> Write(const std::map<std::string, NamedValues>& changes) override {
    std::vector<Redis::Texts> calls;
    for (const auto& [player_id, values] : changes) {
      Redis::Texts& call = calls.emplace_back(Redis::Texts{prefix_, id_, RedisName(player_id)});
      for (const auto& [name, value] : values) call.insert(call.end(), {name, Format("{}", value)});
    }
    std::vector<std::string> taken;
    auto player = changes.begin();
    for (const Redis::Texts& answer : redis_.RunEach(redis_scripts::WriteSaves(), calls)) {
      if (answer.at(0) == "taken") taken.push_back(player->first);
      ++player;
    }
    return taken;
  }

  void Release(const std::string& player_id) override {
    redis_.Run(redis_scripts::ReleaseSaves(), {prefix_, id_, RedisName(player_id)});
  }

 private:
  Redis redis_;
  std::string prefix_;
  std::string id_;
  std::unique_ptr<SaveBackend> local_;
};

}  // namespace

std::unique_ptr<SaveBackend> OpenRedisSaves(const RedisUrl& url, const std::string& game,
                                            const std::string& server_id,
                                            std::unique_ptr<SaveBackend> local) {
  return std::make_unique<RedisSaves>(url, game, server_id, std::move(local));
}

}  // namespace statecraft
