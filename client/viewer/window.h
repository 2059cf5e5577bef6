#pragma once

#include <memory>
#include <string>

#include "shared/base/geometry.h"

struct SDL_Window;
struct SDL_Renderer;
struct SDL_Texture;

namespace statecraft {

using Texture = std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)>;

/// The SDL window, with Dear ImGui drawing into it. There can be one at a time.
class Window {
 public:
  /// A `hidden` one needs no display. Throws std::runtime_error.
  explicit Window(bool hidden);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  SDL_Renderer* renderer() const { return renderer_.get(); }
  /// In the units that the mouse and ImGui use.
  Vec2 size() const;
  void SetTitle(const std::string& title);

  void BeginFrame();
  /// Draws ImGui over the rest, saves a PNG if there is a `screenshot` path, and shows the frame.
  void EndFrame(const std::string& screenshot = {});

 private:
  struct Sdl {
    explicit Sdl(bool hidden);
    ~Sdl();
    Sdl(const Sdl&) = delete;
    Sdl& operator=(const Sdl&) = delete;
  };

  void LoadFont();
  void DrawInterface() const;
  void Save(const std::string& path) const;

  Sdl sdl_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> renderer_;
  Texture font_;
};

}  // namespace statecraft
