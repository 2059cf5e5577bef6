#pragma once

#include <functional>
#include <string>

namespace statecraft {

/// Calls `done` until it is true. Throws after a minute.
void Eventually(const std::string& what, const std::function<bool()>& done);

}  // namespace statecraft
