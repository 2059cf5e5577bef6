#include "client/viewer/play_screen.h"

#include <SDL.h>

#include "client/viewer/labels.h"
#include "client/viewer/menu_panels.h"

namespace statecraft {

PlayScreen::PlayScreen(Client& client, Window& window, bool debugging, bool prints_chat)
    : client_(client),
      window_(window),
      input_(client.catalog()),
      chat_(prints_chat),
      debugging_(debugging) {
  client.set_inspecting(debugging);
  FollowScene();
}

void PlayScreen::FollowScene() {
  if (view_ && !view_->outdated()) return;
  window_.SetTitle(client_.catalog().game + " - Statecraft");
  painter_.reset();
  view_.emplace(client_);
  painter_.emplace(client_, window_.renderer());
  input_.Renew(client_.catalog(), client_.controls());
}

bool PlayScreen::OnKey(int scancode) {
  if (scancode == SDL_SCANCODE_ESCAPE) {
    if (!chat_.typing()) client_.Leave();
    chat_.Close();
  } else if (chat_.typing() || ImGui::GetIO().WantTextInput) {
    return true;
  } else if (scancode == SDL_SCANCODE_F1) {
    debugging_ = !debugging_;
    client_.set_inspecting(debugging_);
  } else if (scancode == SDL_SCANCODE_TAB && client_.spectating()) {
    client_.Watch((SDL_GetModState() & KMOD_SHIFT) != 0);
  } else if (scancode == SDL_SCANCODE_RETURN) {
    input_.map().ReleaseAll(client_.controls());
    chat_.Open();
  } else {
    return scancode >= SDL_SCANCODE_1 && scancode <= SDL_SCANCODE_9 &&
           PickChoice(client_, scancode - SDL_SCANCODE_1);
  }
  return true;
}

void PlayScreen::OnEvent(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN && (event.key.repeat != 0 || OnKey(event.key.keysym.scancode)))
    return;
  const bool points = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEMOTION;
  if (!points || !ImGui::GetIO().WantCaptureMouse) input_.OnEvent(event, client_.controls());
}

void PlayScreen::TakeInput() {
  if (view_) input_.map().Update(view_->camera(), view_->focus_place(), client_.controls());
}

void PlayScreen::Draw(Time now) {
  if (!painter_ || view_->outdated()) return;
  painter_->Paint(
      view_->Compose(window_.size(), now, debugging_ ? overlay_.parts() : OverlayParts()),
      view_->camera());
  const Panels panels = panels_.Read(client_, *view_);
  if (debugging_) overlay_.Draw(client_, now);
  DrawHud(client_, panels, input_.Help(), !debugging_);
  room_.Draw(client_, panels);
  DrawMenus(client_, panels.menus);
  chat_.Draw(client_, now);
  Label({window_.size().x / 2, window_.size().y / 2}, panels.notice, IM_COL32_WHITE, 2);
}

}  // namespace statecraft
