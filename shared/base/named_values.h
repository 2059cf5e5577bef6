#pragma once

#include <map>
#include <string>

namespace statecraft {

/// Parameters that outlive a character, by their folded names.
using NamedValues = std::map<std::string, double>;

}  // namespace statecraft
