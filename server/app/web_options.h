#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/web/web_port.h"
#include "shared/program/program.h"

namespace statecraft {

/// Whether and how to take browsers.
struct WebOptions {
  bool on = false;
  std::string certificate_file;
  std::string key_file;
  std::string url;
  std::vector<std::string> proxies;

  /// Null unless it is `on`. `settings` has where to listen, and for how many workers. Throws
  /// std::runtime_error.
  std::unique_ptr<WebPort> Open(WebSettings settings, const AdmissionSettings& admission) const;
  /// The link for those who reach the server at this address, unless `url` gives another.
  std::string Link(const HostPort& address) const;
  /// `bind` is empty for every interface.
  void LogLinks(const WebPort& port, const std::string& bind) const;
};

void AddWebOptions(CLI::App& app, WebOptions& options);

}  // namespace statecraft
