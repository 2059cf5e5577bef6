// Text in any script: ImGui's own font for Latin-1, and GNU Unifont for the rest of Unicode's first
// plane.
#pragma once

#include <string>

namespace statecraft {

/// Returns the text, for ImGui to draw. A letter that the font has not needed yet is there from the
/// next frame.
const char* Legible(const char* text);
inline const char* Legible(const std::string& text) { return Legible(text.c_str()); }

/// Call between frames. True if it has built ImGui's atlas anew, so that its texture must be too.
bool UpdateFont();

}  // namespace statecraft
