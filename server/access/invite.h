// The codes of private rooms: 80 random bits, in Crockford's base 32.
#pragma once

#include <string>
#include <string_view>

namespace statecraft {

std::string NewInvite();

/// A code as NewInvite gave it, whatever its letter case, hyphens and spaces, and with O, I and L
/// read as digits. Empty if it cannot be one.
std::string TidyInvite(std::string_view typed);

}  // namespace statecraft
