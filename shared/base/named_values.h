#pragma once

#include <map>
#include <string>

#include "shared/base/value.h"

namespace statecraft {

/// Parameters that outlive a character, by their folded names.
using NamedValues = std::map<std::string, Value>;

}  // namespace statecraft
