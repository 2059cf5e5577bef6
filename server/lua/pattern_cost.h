#pragma once

#include <string_view>

namespace statecraft {

/// The most work that Lua can do to match a pattern anywhere in `text`, in instructions. Matching
/// backtracks and cannot be stopped, so this is paid beforehand.
double MostMatchWork(std::string_view text, std::string_view pattern);

}  // namespace statecraft
