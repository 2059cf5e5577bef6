#pragma once

#include <optional>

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

  bool operator==(const ServerContact&) const = default;

  void Write(wire::Server& out) const;
  /// Nothing if it is malformed.
  static std::optional<ServerContact> Read(const wire::Server& in);
};

}  // namespace statecraft
