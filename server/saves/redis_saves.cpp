#include "server/saves/redis_saves.h"

#include <algorithm>
#include <set>
#include <utility>

#include "server/redis/save_scripts.h"
#include "server/saves/stored_values.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/transport/keys.h"

namespace statecraft {
namespace {

constexpr size_t kFirstValue = 3;

double NumberIn(const std::string& text, const std::string& name) {
  if (const std::optional<double> number = ParseNumber(text)) return *number;
  throw std::runtime_error(Format("the value of '{}' in Redis is not a number", Printable(name)));
}

SaveRecord RecordIn(const Redis::Texts& answer) {
  const auto time = [&](size_t index, const char* name) {
    return static_cast<int64_t>(std::clamp(NumberIn(answer.at(index), name), 0.0, 0x1p53));
  };
  SaveRecord record{.changed = time(1, "changed"), .cleared = time(2, "cleared")};
  for (size_t i = kFirstValue; i + 1 < answer.size(); i += 2) {
    const std::optional<Value> value = ParseStoredValue(answer[i + 1]);
    record.values[answer[i]] = value ? *value : NumberIn(answer[i + 1], answer[i]);
  }
  return record;
}

}  // namespace

RedisSaves::RedisSaves(const RedisUrl& url, const std::string& game)
    : redis_(url), prefix_(RedisPrefix(game)), writer_(Format("{:016x}", RandomLong())) {}

RedisSaves::~RedisSaves() {
  try {
    if (checks_ > 0) redis_.Run(redis_scripts::StopWriting(), {prefix_, writer_});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): its keys expire
  }
}

SaveBackend::Condition RedisSaves::Check() {
  const Redis::Texts answer = redis_.Run(redis_scripts::CheckSaves(), {prefix_, writer_});
  const double before = std::exchange(checks_, NumberIn(answer.at(0), "checks"));
  Condition condition{.lost_writes = checks_ <= before};
  if (answer.at(1) != "aof") {
    condition.not_durable =
        "Redis does not say that it writes them to disk; set 'appendonly yes', and allow INFO";
  } else if (answer.at(2) == "evicts") {
    condition.not_durable = "Redis may evict them; set 'maxmemory-policy noeviction'";
  }
  return condition;
}

std::vector<Redis::Texts> RedisSaves::Ask(const Players& players, const char* how) {
  std::vector<Redis::Texts> calls;
  for (const std::string& id : players) calls.push_back({prefix_, writer_, PlayerHash(id), how});
  return redis_.RunEach(redis_scripts::TakeSaves(), calls);
}

SaveRecords RedisSaves::Fetch(const Players& players, const char* how) {
  SaveRecords records;
  const std::vector<Redis::Texts> answers = Ask(players, how);
  for (size_t i = 0; i < players.size(); ++i) {
    if (!answers[i].empty()) records[players[i]] = RecordIn(answers[i]);
  }
  return records;
}

SaveBackend::Players RedisSaves::Write(const SaveRecords& records) {
  std::vector<Redis::Texts> calls;
  for (const auto& [id, record] : records) {
    Redis::Texts& call = calls.emplace_back(
        Redis::Texts{prefix_, writer_, PlayerHash(id), IsStandIn(id) ? "" : id,
                     std::to_string(record.changed), std::to_string(record.cleared)});
    for (const auto& [name, value] : record.values) call.insert(call.end(), {name, ToJson(value)});
  }
  Players taken;
  auto player = records.begin();
  for (const Redis::Texts& answer : redis_.RunEach(redis_scripts::WriteSaves(), calls)) {
    if (answer.at(0) == "taken") taken.push_back(player->first);
    ++player;
  }
  return taken;
}

void RedisSaves::Release(const Players& players) {
  std::vector<Redis::Texts> calls;
  for (const std::string& id : players) calls.push_back({prefix_, writer_, PlayerHash(id)});
  redis_.RunEach(redis_scripts::ReleaseSaves(), calls);
}

SaveRecords RedisSaves::ReadAll() {
  SaveRecords records;
  std::set<std::string> seen;
  std::string cursor = "0";
  do {
    const Redis::Texts found = redis_.Run(redis_scripts::ScanSaves(), {prefix_, writer_, cursor});
    cursor = found.at(0);
    Players players;
    for (const std::string& hash : found | std::views::drop(1)) {
      if (seen.insert(hash).second) players.push_back(StandInFor(hash));
    }
    const std::vector<Redis::Texts> answers = Ask(players, "read");
    for (size_t i = 0; i < players.size(); ++i) {
      const std::string& id = answers[i].at(0);
      records[id.empty() ? players[i] : id] = RecordIn(answers[i]);
    }
  } while (cursor != "0");
  return records;
}

bool RedisSaves::HasOtherWriters() {
  return !redis_.Run(redis_scripts::OtherWriters(), {prefix_, writer_}).empty();
}

std::string RedisSaves::Flag(const std::string& name, const std::string& value) {
  Redis::Texts call = {prefix_, writer_, RedisName(name)};
  if (!value.empty()) call.push_back(value);
  return redis_.Run(redis_scripts::Flag(), call).at(0);
}

}  // namespace statecraft
