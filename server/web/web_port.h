#pragma once

#include <filesystem>
#include <thread>

#include "server/access/admission.h"
#include "server/web/site.h"
#include "server/web/streams.h"

namespace statecraft {

struct WebSettings {
  /// Empty for every interface.
  std::string address;
  uint16_t port = 0;
  /// What the page is headed with.
  std::string title;
  /// Of the web player.
  std::filesystem::path folder;
  /// In PEM; both or neither.
  std::string certificate;
  std::string private_key;
  /// Whose X-Forwarded-For is believed.
  std::vector<AddressRange> proxies;
  size_t workers = 1;
  size_t most_streams = 1024;
  /// Connections that have not become streams, nor had their page.
  size_t most_waiting = 256;
};

/// Serves the web player, and turns its WebSocket connections into streams for the workers.
class WebPort {
 public:
  /// For a request and its reply.
  static constexpr std::chrono::seconds kPatience{30};
  static constexpr size_t kLargestHead = 32'768;

  /// Throws std::runtime_error.
  WebPort(const WebSettings& settings, const AdmissionSettings& admission);
  /// Call once no worker uses the streams.
  ~WebPort();
  WebPort(const WebPort&) = delete;
  WebPort& operator=(const WebPort&) = delete;

  uint16_t port() const { return http_.port(); }
  bool has_player() const { return !site_.empty(); }
  Streams& streams() { return streams_; }

 private:
  HttpReply Answer(const HttpRequest& request);
  HttpReply Upgrade(const HttpRequest& request);

  const std::vector<AddressRange> proxies_;
  const Site site_;
  /// What the page needs to know before it connects.
  const std::string about_;
  AddressBook addresses_;
  Streams streams_;
  bool told_of_proxy_ = false;
  HttpServer http_;
  std::jthread sweeper_;
};

}  // namespace statecraft
