#pragma once

#include <map>

#include "client/core/client.h"
#include "client/web/bridge/values.h"

namespace statecraft {

/// What a client needs of the world, from the page: a Host, as native.ts has it.
class PageHost final : public DatagramSink, public AssetStore {
 public:
  explicit PageHost(Js host) : host_(std::move(host)) {}

  DatagramBuffer Buffer() override { return buffer_; }
  void Send(const Route& route, size_t size) override;
  void SetWebUrl(const Route& route, std::string_view url) override {
    urls_[{route.remote, route.port}] = url;
  }

  std::string Load(const std::filesystem::path& cache, const Key& hash, size_t size) override;
  void Keep(const std::filesystem::path& cache, const Key& hash, std::string_view content) override;

  std::optional<std::string> CheckKey(const Key& key) const;

 private:
  Js host_;
  std::array<uint8_t, kLargestDatagram> buffer_{};
  /// Of a fleet's servers.
  std::map<std::pair<Ip, uint16_t>, std::string> urls_;
};

}  // namespace statecraft
