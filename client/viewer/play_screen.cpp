#include "client/viewer/play_screen.h"

#include <SDL.h>

#include <utility>

#include "client/viewer/labels.h"
#include "client/viewer/placement.h"

namespace statecraft {

PlayScreen::PlayScreen(Client& client, Window& window, bool debugging)
    : client_(client),
      window_(window),

      input_(client.catalog()),
      debugging_(debugging) {
  client.set_inspecting(debugging);
  FollowScene();
}

void PlayScreen::FollowScene() {
  if (std::exchange(scene_, client_.scene()) == client_.scene()) return;
  window_.SetTitle(client_.catalog().game + " - Statecraft");
  painter_.emplace(client_, window_.renderer());
  camera_ = {};
  effects_ = {};
  focus_.reset();
  if (input_.Suits(client_.catalog())) return;
  input_.ReleaseAll(client_.controls());
  input_ = InputMap(client_.catalog());
}

bool PlayScreen::OnKey(int scancode) {
  if (scancode == SDL_SCANCODE_ESCAPE) {
    if (!chat_.typing()) client_.Leave();
    chat_.Close();
  } else if (chat_.typing()) {
    return true;
  } else if (scancode == SDL_SCANCODE_F1) {
    debugging_ = !debugging_;
    client_.set_inspecting(debugging_);
  } else if (scancode == SDL_SCANCODE_TAB && client_.spectating()) {
    client_.Watch((SDL_GetModState() & KMOD_SHIFT) != 0);
  } else if (scancode == SDL_SCANCODE_RETURN) {
    input_.ReleaseAll(client_.controls());
    chat_.Open();
  } else {
    return false;
  }
  return true;
}

void PlayScreen::OnEvent(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN && (event.key.repeat != 0 || OnKey(event.key.keysym.scancode)))
    return;
  const bool points = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEMOTION;
  if (!points || !ImGui::GetIO().WantCaptureMouse) input_.OnEvent(event, client_.controls());
}

void PlayScreen::TakeInput() { input_.Update(camera_, focus_, client_.controls()); }

void PlayScreen::Draw(Time now) {
  const auto seconds = static_cast<float>(ToSeconds(now - drawn_at_.value_or(now)));
  drawn_at_ = now;
  // A scene whose art was unsound has no painter.
  if (!painter_) return;
  SampleScene(client_, poses_);
  const auto find_focus = [&] {
    const auto found = std::ranges::find(poses_, client_.focus(),
                                         [](const EntityPose& it) { return it.entity->id; });
    return found == poses_.end() ? nullptr : &*found;
  };
  if (const EntityPose* focus = find_focus())
    focus_ = CentreOf(*focus) - Vec2{0, static_cast<float>(focus->body.feet[2])};
  const Catalog& catalog = client_.catalog();
  // With nobody to follow, what is in view is around a start.
  const Vec2 target =
      focus_.value_or(poses_.empty() ? catalog.map_size * 0.5F : GroundOf(poses_.back()));
  camera_.Follow(target + Vec2{0, catalog.top_down ? 0.0F : 1.5F}, seconds, window_.size(),
                 catalog.map_size, painter_->pixels_per_metre());

  painter_->Paint(camera_, poses_, client_.clocks().others() / kStepsPerSecond);
  DrawNameplates(catalog, poses_, *painter_, camera_);
  effects_.Draw(poses_, camera_, seconds);
  if (debugging_) overlay_.Draw(client_, poses_, *painter_, camera_, now);
  hud_.Draw(client_, poses_, find_focus(), input_.help(), !debugging_);
  room_.Draw(client_);
  chat_.Draw(client_, now);
  const char* status = client_.reconnecting() ? "Reconnecting..."
                       : client_.download_progress() || client_.replica().step() == 0 ? "Loading..."
                       : client_.spectating() && client_.focus() == 0 ? "Nobody is playing yet"
                                                                      : "";
  Label({window_.size().x / 2, window_.size().y / 2}, status, IM_COL32_WHITE, 2);
}

}  // namespace statecraft
