#include "client/viewer/text_field.h"

#include <SDL.h>

#include <algorithm>
#include <string>
#include <utility>

#include "client/viewer/font.h"

namespace statecraft {

namespace {

// There is one for the process, as there is one keyboard.
struct InputMethod {
  std::string unfinished;
  bool has_field = false;
  SDL_Rect caret{};
};

InputMethod& TheInputMethod() {
  static InputMethod method;
  return method;
}

}  // namespace

bool TextField(const char* label, std::span<char> text, const char* hint,
               ImGuiInputTextFlags flags) {
  InputMethod& method = TheInputMethod();
  method.has_field = true;
  const float width = ImGui::CalcItemWidth();
  size_t cursor = 0;
  const auto note_cursor = [](ImGuiInputTextCallbackData* field) {
    *static_cast<size_t*>(field->UserData) = field->CursorPos;
    return 0;
  };
  const bool result =
      ImGui::InputTextWithHint(label, hint, text.data(), text.size(),
                               flags | ImGuiInputTextFlags_CallbackAlways, note_cursor, &cursor);
  Legible(text.data());
  if (!ImGui::IsItemActive()) return result;

  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec2 size = ImGui::CalcTextSize(Legible(method.unfinished));
  const float before =
      ImGui::CalcTextSize(text.data(), text.data() + std::min(cursor, text.size())).x;
  const ImVec2 at{ImGui::GetItemRectMin().x + std::min(padding.x + before, width - size.x),
                  ImGui::GetItemRectMin().y + padding.y};
  const SDL_Rect caret{static_cast<int>(at.x), static_cast<int>(at.y), 1,
                       static_cast<int>(ImGui::GetFrameHeight())};
  if (SDL_RectEquals(&caret, &method.caret) == SDL_FALSE)
    SDL_SetTextInputRect(&(method.caret = caret));
  if (method.unfinished.empty() || (flags & ImGuiInputTextFlags_Password) != 0) return result;
  ImDrawList& over = *ImGui::GetForegroundDrawList();
  over.AddRectFilled({at.x, at.y - 2}, {at.x + size.x, at.y + size.y + 2},
                     IM_COL32(255, 224, 102, 255));
  over.AddText(at, IM_COL32_BLACK, method.unfinished.c_str());
  return result;
}

bool TakeCompositionEvent(const SDL_Event& event) {
  std::string& unfinished = TheInputMethod().unfinished;
  if (event.type == SDL_TEXTINPUT) unfinished.clear();
  if (event.type == SDL_TEXTEDITING) unfinished = event.edit.text;
  if (event.type == SDL_TEXTEDITING_EXT) {
    unfinished = event.editExt.text;
    SDL_free(event.editExt.text);
  }
  return event.type == SDL_KEYDOWN && !unfinished.empty();
}

void FinishTextFields() {
  InputMethod& method = TheInputMethod();
  const bool wanted = std::exchange(method.has_field, false);
  if (wanted == (SDL_IsTextInputActive() == SDL_TRUE)) return;
  method = {};
  if (wanted) return SDL_StartTextInput();
  SDL_StopTextInput();
}

}  // namespace statecraft
