#pragma once

#include <SDL_events.h>
#include <imgui.h>

#include <span>

namespace statecraft {

/// ImGui's InputTextWithHint, with an input method's candidates beside it and its unfinished word
/// in it.
bool TextField(const char* label, std::span<char> text, const char* hint = nullptr,
               ImGuiInputTextFlags flags = 0);

/// Give it every event. True for a key that is the input method's, as it has an unfinished word.
bool TakeCompositionEvent(const SDL_Event& event);

/// Call once a frame, after drawing. It turns the input method off where there is no field, or it
/// would take the game's keys.
void FinishTextFields();

}  // namespace statecraft
