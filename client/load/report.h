#pragma once

#include <optional>
#include <string>

#include "client/load/tally.h"

namespace statecraft {

/// Why the figures say more about the generator than the server, if they do.
std::optional<std::string> WhyInvalid(const Tally& tally);

std::string Summary(const Tally& tally);
std::string ReportJson(const Tally& tally);

}  // namespace statecraft
