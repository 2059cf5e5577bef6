#pragma once

#include <string>

#include "client/session/session.h"

namespace statecraft {

struct ViewerOptions {
  /// Draws with no display, which is only of use for a screenshot.
  bool hidden = false;
  bool debugging = false;
  /// A PNG file to write on leaving.
  std::string screenshot;
};

/// Opens the window and connects. When a connection ends it offers the connect screen, unless the
/// session has a script or a time limit: then it returns, or throws std::runtime_error with the
/// cause.
void RunViewer(SessionOptions session, const ViewerOptions& options);

}  // namespace statecraft
