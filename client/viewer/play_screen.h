#pragma once

#include <vector>

#include "client/viewer/chat_box.h"
#include "client/viewer/hit_effects.h"
#include "client/viewer/hud.h"
#include "client/viewer/input_map.h"
#include "client/viewer/overlay.h"
#include "client/viewer/room_panel.h"

namespace statecraft {

/// The window while a client is in a room.
class PlayScreen {
 public:
  /// Both must outlive it. Throws std::runtime_error if the server's art is not sound.
  PlayScreen(Client& client, Window& window, bool debugging);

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
  uint32_t scene_ = 0;
  std::optional<Painter> painter_;
  InputMap input_;
  Camera camera_;
  Hud hud_;
  RoomPanel room_;
  HitEffects effects_;
  ChatBox chat_;
  Overlay overlay_;
  bool debugging_;
  std::vector<EntityPose> poses_;
  /// Where the followed character was last drawn.
  std::optional<Vec2> focus_;
  std::optional<Time> drawn_at_;
};

}  // namespace statecraft
