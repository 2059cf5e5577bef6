#include "client/viewer/font.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <set>
#include <utility>
#include <vector>

namespace statecraft {

namespace {

// NOLINTBEGIN(clang-diagnostic-c23-extensions, modernize-avoid-c-arrays): the file gives its size
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wc++26-extensions"
#endif
const unsigned char kUnifont[] = {
#embed STATECRAFT_FONT
};
#pragma GCC diagnostic pop
// NOLINTEND(clang-diagnostic-c23-extensions, modernize-avoid-c-arrays)

// All 57,000 would take seconds to build. Past this many, it starts again with those on show.
constexpr size_t kMostLetters = 4096;

// There is one for the process, as there is one ImGui context.
struct Letters {
  std::set<ImWchar> needed;
  bool changed = false;
  /// The first and last of each range, and 0. ImGui keeps a pointer to them.
  std::vector<ImWchar> ranges;
};

Letters& TheLetters() {
  static Letters letters;
  return letters;
}

}  // namespace

const char* Legible(const char* text) {
  constexpr unsigned kLastOfLatin1 = 0xFF;
  Letters& letters = TheLetters();
  for (const char* at = text; *at != '\0';) {
    unsigned letter = 0;
    at += ImTextCharFromUtf8(&letter, at, nullptr);
    if (letter > kLastOfLatin1 && letters.needed.size() < 2 * kMostLetters &&
        letters.needed.insert(static_cast<ImWchar>(letter)).second)
      letters.changed = true;
  }
  return text;
}

bool UpdateFont() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  Letters& letters = TheLetters();
  if (!std::exchange(letters.changed, false) && !atlas.Fonts.empty()) return false;
  atlas.Clear();
  atlas.AddFontDefault();
  letters.ranges.clear();
  for (const ImWchar letter : letters.needed)
    letters.ranges.insert(letters.ranges.end(), 2, letter);
  if (!letters.ranges.empty()) {
    constexpr float kPixels = 16;
    letters.ranges.push_back(0);
    ImFontConfig config;
    config.MergeMode = config.PixelSnapH = true;
    config.OversampleH = config.OversampleV = 1;
    config.FontDataOwnedByAtlas = false;
    config.GlyphOffset.y = 2;
    atlas.AddFontFromMemoryTTF(const_cast<unsigned char*>(kUnifont), sizeof kUnifont, kPixels,
                               &config, letters.ranges.data());
  }
  if (letters.needed.size() > kMostLetters) letters.needed.clear();
  return true;
}

}  // namespace statecraft
