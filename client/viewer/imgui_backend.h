// Dear ImGui's SDL2 back end, which differs between Debian 12 and 13.
#pragma once

#include <SDL.h>

#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>

inline bool ImGui_ImplSDL2_InitForSDLRenderer(SDL_Window* window, SDL_Renderer* /*renderer*/) {
  return ImGui_ImplSDL2_InitForSDLRenderer(window);
}
#endif
