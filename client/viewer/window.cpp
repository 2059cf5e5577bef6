#include "client/viewer/window.h"

#include <SDL.h>
#include <SDL_image.h>
#include <imgui.h>

#include <stdexcept>

#include "client/viewer/font.h"
#include "client/viewer/imgui_backend.h"
#include "client/viewer/text_field.h"

namespace statecraft {
namespace {

template <typename T>
T* Checked(T* made, const std::string& what) {
  if (made == nullptr) throw std::runtime_error("cannot " + what + ": " + SDL_GetError());
  return made;
}

void SetStyle() {
  ImGui::StyleColorsDark();
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 4;
  style.FrameRounding = 2;
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 10};
  style.Colors[ImGuiCol_WindowBg] = {0.08F, 0.07F, 0.12F, 0.82F};
  style.Colors[ImGuiCol_PlotHistogram] = {0.30F, 0.68F, 0.42F, 1};
  style.Colors[ImGuiCol_PlotLines] = {0.55F, 0.85F, 1, 1};
}

}  // namespace

Window::Sdl::Sdl(bool hidden) {
  // The program has its own handlers.
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  // The system draws an input method's candidates, and the field its unfinished word, however long.
  SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1");
  SDL_SetHint(SDL_HINT_IME_SUPPORT_EXTENDED_TEXT, "1");
  SDL_SetMainReady();
  if (hidden) SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "dummy", SDL_HINT_OVERRIDE);
  const bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
  // With no display, SDL settles for a driver that shows nothing.
  const std::string_view driver = started ? SDL_GetCurrentVideoDriver() : "";
  if (!started || (!hidden && (driver == "offscreen" || driver == "dummy"))) {
    SDL_Quit();
    throw std::runtime_error(
        "there is no display to open a window on; give --headless to run without one");
  }
  // A machine with no gamepads may refuse this, and plays all the same.
  if (!hidden) SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

Window::Sdl::~Sdl() { SDL_Quit(); }

Window::Window(bool hidden)
    : sdl_(hidden),
      window_(Checked(SDL_CreateWindow("Statecraft", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       1280, 720, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI),
                      "open a window"),
              SDL_DestroyWindow),
      renderer_(Checked(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC), "draw"),
                SDL_DestroyRenderer),
      font_(nullptr, SDL_DestroyTexture) {
  SDL_SetWindowMinimumSize(window_.get(), 480, 320);
  SDL_SetRenderDrawBlendMode(renderer(), SDL_BLENDMODE_BLEND);
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  SetStyle();
  ImGui_ImplSDL2_InitForSDLRenderer(window_.get(), renderer());

  // Its lines would need a texture that is filtered, and pixel art wants one that is not.
  ImGui::GetStyle().AntiAliasedLinesUseTex = false;
}

Window::~Window() {
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

Vec2 Window::size() const {
  int width = 0;
  int height = 0;
  SDL_GetWindowSize(window_.get(), &width, &height);
  return {static_cast<float>(std::max(width, 1)), static_cast<float>(std::max(height, 1))};
}

void Window::SetTitle(const std::string& title) {
  SDL_SetWindowTitle(window_.get(), title.c_str());
}

void Window::LoadFont() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  atlas.GetTexDataAsRGBA32(&pixels, &width, &height);
  font_.reset(Checked(SDL_CreateTexture(renderer(), SDL_PIXELFORMAT_RGBA32,
                                        SDL_TEXTUREACCESS_STATIC, width, height),
                      "draw text"));
  SDL_UpdateTexture(font_.get(), nullptr, pixels, 4 * width);
  SDL_SetTextureBlendMode(font_.get(), SDL_BLENDMODE_BLEND);
  atlas.SetTexID(font_.get());
}

void Window::BeginFrame() {
  if (UpdateFont()) LoadFont();
  ImGui_ImplSDL2_NewFrame();
  ImGui::NewFrame();
  int width = 0;
  SDL_GetRendererOutputSize(renderer(), &width, nullptr);
  const float density = static_cast<float>(width) / size().x;
  SDL_RenderSetScale(renderer(), density, density);
  SDL_SetRenderDrawColor(renderer(), 27, 22, 38, 255);
  SDL_RenderClear(renderer());
}

// Debian 12's build of ImGui leaves out its back end for SDL's renderer.
void Window::DrawInterface() const {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int index = 0; index < data.CmdListsCount; ++index) {
    const ImDrawList* list = data.CmdLists[index];
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const ImVec4 clip = command.ClipRect;
      const SDL_Rect area{static_cast<int>(clip.x), static_cast<int>(clip.y),
                          static_cast<int>(clip.z - clip.x), static_cast<int>(clip.w - clip.y)};
      if (area.w <= 0 || area.h <= 0 || command.ElemCount == 0) continue;
      SDL_RenderSetClipRect(renderer(), &area);
      const ImDrawVert& first = list->VtxBuffer[static_cast<int>(command.VtxOffset)];
      constexpr int kStride = sizeof(ImDrawVert);
      SDL_RenderGeometryRaw(renderer(), static_cast<SDL_Texture*>(command.GetTexID()), &first.pos.x,
                            kStride, reinterpret_cast<const SDL_Color*>(&first.col), kStride,
                            &first.uv.x, kStride,
                            list->VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                            list->IdxBuffer.Data + command.IdxOffset,
                            static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
    }
  }
  SDL_RenderSetClipRect(renderer(), nullptr);
}

void Window::Save(const std::string& path) const {
  int width = 0;
  int height = 0;
  SDL_GetRendererOutputSize(renderer(), &width, &height);
  const std::unique_ptr<SDL_Surface, void (*)(SDL_Surface*)> picture(
      Checked(SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24),
              "take a screenshot"),
      SDL_FreeSurface);
  if (SDL_RenderReadPixels(renderer(), nullptr, SDL_PIXELFORMAT_RGB24, picture->pixels,
                           picture->pitch) != 0 ||
      IMG_SavePNG(picture.get(), path.c_str()) != 0) {
    throw std::runtime_error("cannot write " + path + ": " + SDL_GetError());
  }
}

void Window::EndFrame(const std::string& screenshot) {
  FinishTextFields();
  DrawInterface();
  if (!screenshot.empty()) Save(screenshot);
  SDL_RenderPresent(renderer());
}

}  // namespace statecraft
