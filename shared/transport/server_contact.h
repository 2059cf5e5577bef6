#pragma once

#include <optional>
#include <string>

#include "shared/transport/address.h"
#include "shared/transport/keys.h"

namespace statecraft {

namespace wire {
class Server;
}

/// Where a server of a fleet is, and the key that it must show.
struct ServerContact {
  Route route;
  Key key{};
  /// Empty if it takes no browsers.
  std::string web_url;

  bool operator==(const ServerContact&) const = default;

  void Write(wire::Server& out) const;
  /// Nothing if it is malformed.
  static std::optional<ServerContact> Read(const wire::Server& in);
};

/// Whether it is plain text of a sane length that starts with http:// or https://.
bool IsWebUrl(std::string_view text);

}  // namespace statecraft
