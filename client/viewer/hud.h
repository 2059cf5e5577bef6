#pragma once

#include <string>

#include "client/display/panels.h"

namespace statecraft {

/// The panels in the corners: the followed character, the scores and the controls.
void DrawHud(const Client& client, const Panels& panels, const std::string& help, bool with_scores);

}  // namespace statecraft
