#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/access/bans.h"
#include "server/admin/metrics.h"
#include "server/host/fleet.h"
#include "shared/transport/server_contact.h"

namespace statecraft {

/// What the admin port can have a server do. Safe from any thread.
class Operations {
 public:
  struct Reloaded {
    bool loaded = false;
    /// As `check` gives them.
    std::vector<std::string> problems;
  };

  virtual ~Operations() = default;

  /// With errors, the old game goes on.
  virtual Reloaded Reload() = 0;
  virtual void Drain() = 0;
  virtual bool draining() const = 0;
  /// Throws std::runtime_error if the file cannot be changed.
  virtual void ChangeBans(const std::function<void(BanList&)>& change) = 0;
  virtual std::vector<ExtraMetric> Extras() const = 0;
  /// Empty without a fleet.
  virtual std::vector<FleetMember> Members() const = 0;
};

}  // namespace statecraft
