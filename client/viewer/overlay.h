#pragma once

#include "client/display/link_graphs.h"
#include "client/display/markings.h"

namespace statecraft {

/// The debug overlay's panel: what to show, and how the link is doing.
class Overlay {
 public:
  void Draw(Client& client, Time now);
  OverlayParts parts() const { return parts_; }

 private:
  OverlayParts parts_{true, true, true};
  LinkGraphs graphs_;
};

}  // namespace statecraft
