#pragma once

#include <string>

#include "server/saves/save_location.h"
#include "tests/support/faulty_saves.h"
#include "tests/support/match.h"

namespace statecraft {

/// A game whose player has these `params`, and does `hook` in each step.
inline TestGame Saving(const std::string& parameters, const std::string& hook = "[]") {
  return {.settings = "name = 'test'",
          .kinds = {{"player", "params = { " + parameters + " }\nstates.a.step = " + hook}}};
}

/// A Match with a real store, which each step waits for. It takes a player from another server at
/// once.
class SavingServer : public Match {
 public:
  SavingServer(const std::string& parameters, const SaveLocation& location,
               const std::string& game = "test")
      : Match(Saving(parameters).Load()) {
    auto backend = std::make_unique<FaultySaves>(location.Open(game));
    disk_ = backend.get();
    server().set_saves(std::make_unique<SaveStore>(std::move(backend), Duration::zero()));
    on_step = [this] { server().saves()->Settle(); };
  }
  ~SavingServer() { shard().Stop(now()); }
  SavingServer(const SavingServer&) = delete;
  SavingServer& operator=(const SavingServer&) = delete;

  FaultySaves& disk() { return *disk_; }

  /// Runs until its rooms have gone over to the new version, and any saves have been loaded.
  void Reload(const std::string& parameters) {
    server().Reload(std::make_shared<const GameVersion>(Saving(parameters).Load()));
    Run(45);
  }

 private:
  FaultySaves* disk_ = nullptr;
};

}  // namespace statecraft
