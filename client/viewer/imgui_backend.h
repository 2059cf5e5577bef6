// Dear ImGui's SDL2 back end, whose header has another name in Debian 13.
#pragma once

#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif
