#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "server/saves/save_backend.h"

namespace statecraft {

/// A real store, which a test can have fail, stand still, or hear no more from its server.
class FaultySaves final : public SaveBackend {
 public:
  explicit FaultySaves(std::unique_ptr<SaveBackend> real) : real_(std::move(real)) {}

  Condition Check() override { return real_->Check(); }
  SaveRecords Take(const Players& players, bool insist) override {
    if (unreadable) throw std::runtime_error("disk I/O error");
    return real_->Take(players, insist);
  }
  Players Write(const SaveRecords& records) override {
    const std::scoped_lock lock(gate);
    if (full) throw std::runtime_error("database or disk is full");
    return crashed ? Players() : real_->Write(records);
  }
  void Release(const Players& players) override {
    if (!crashed) real_->Release(players);
  }
  SaveRecords Read(const Players& players) override { return real_->Read(players); }
  SaveRecords ReadAll() override { return real_->ReadAll(); }
  bool HasOtherWriters() override { return real_->HasOtherWriters(); }

  std::atomic<bool> full = false;
  std::atomic<bool> unreadable = false;
  /// Nothing more reaches the store, as after its server is killed.
  std::atomic<bool> crashed = false;
  std::mutex gate;

 private:
  std::unique_ptr<SaveBackend> real_;
};

}  // namespace statecraft
