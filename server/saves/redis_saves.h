#pragma once

#include "server/redis/redis.h"
#include "server/saves/save_backend.h"

namespace statecraft {

/// Saved progress that a whole fleet shares. It connects when it needs to.
class RedisSaves final : public SaveBackend {
 public:
  RedisSaves(const RedisUrl& url, const std::string& game);
  ~RedisSaves() override;
  RedisSaves(const RedisSaves&) = delete;
  RedisSaves& operator=(const RedisSaves&) = delete;

  Condition Check() override;
  SaveRecords Take(const Players& players, bool insist) override {
    return Fetch(players, insist ? "insist" : "take");
  }
  Players Write(const SaveRecords& records) override;
  void Release(const Players& players) override;
  SaveRecords Read(const Players& players) override { return Fetch(players, "read"); }
  SaveRecords ReadAll() override;
  bool HasOtherWriters() override;

  /// A word that the fleet shares; empty until one is set, and then for good. A `value` sets it.
  std::string Flag(const std::string& name, const std::string& value = "");

 private:
  std::vector<Redis::Texts> Ask(const Players& players, const char* how);
  SaveRecords Fetch(const Players& players, const char* how);

  Redis redis_;
  const std::string prefix_;
  const std::string writer_;
  double checks_ = 0;
};

}  // namespace statecraft
