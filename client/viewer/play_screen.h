#pragma once

#include <optional>

#include "client/viewer/chat_box.h"
#include "client/viewer/hud.h"
#include "client/viewer/overlay.h"
#include "client/viewer/painter.h"
#include "client/viewer/room_panel.h"
#include "client/viewer/sdl_input.h"

namespace statecraft {

/// The window while a client is in a room.
class PlayScreen {
 public:
  /// Both must outlive it. Throws std::runtime_error if the server's art is not sound.
  PlayScreen(Client& client, Window& window, bool debugging, bool prints_chat);

  /// Call after the client has been polled. Throws as the constructor does.
  void FollowScene();
  void OnEvent(const SDL_Event& event);
  /// Call after the frame's events, and before the client is updated.
  void TakeInput();
  void Draw(Time now);

 private:
  /// True if the key was for the viewer itself.
  bool OnKey(int scancode);

  Client& client_;
  Window& window_;
  std::optional<View> view_;
  /// Nothing if the scene's art was unsound.
  std::optional<Painter> painter_;
  SdlInput input_;
  PanelReader panels_;
  RoomPanel room_;
  ChatBox chat_;
  Overlay overlay_;
  bool debugging_;
};

}  // namespace statecraft
