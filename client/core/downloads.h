#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/core/asset_store.h"
#include "client/replica/catalog.h"

namespace statecraft {

/// A game's assets: from a store where it has them, and otherwise from the server.
class Downloads {
 public:
  /// Reads what the store has. It may be null.
  Downloads(std::vector<Catalog::Asset> assets, AssetStore* store, std::filesystem::path cache);

  /// The indices to ask for. They arrive in this order.
  const std::vector<uint32_t>& missing() const { return missing_; }
  /// False if it is not what the manifest promised next.
  [[nodiscard]] bool Take(std::string content);

  bool done() const { return taken_ == missing_.size(); }
  size_t missing_bytes() const { return missing_bytes_; }
  size_t taken_bytes() const { return taken_bytes_; }
  /// By index, once done.
  const std::vector<std::string>& contents() const { return contents_; }

 private:
  std::vector<Catalog::Asset> assets_;
  AssetStore* store_;
  std::filesystem::path cache_;
  std::vector<std::string> contents_;
  std::vector<uint32_t> missing_;
  size_t taken_ = 0;
  size_t missing_bytes_ = 0;
  size_t taken_bytes_ = 0;
};

}  // namespace statecraft
