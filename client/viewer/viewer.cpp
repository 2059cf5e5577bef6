#include "client/viewer/viewer.h"

#include <SDL.h>

#include "client/viewer/connect_screen.h"
#include "client/viewer/imgui_backend.h"
#include "client/viewer/play_screen.h"
#include "client/viewer/text_field.h"
#include "shared/base/format.h"
#include "shared/program/interrupt.h"

namespace statecraft {
namespace {

class Viewer {
 public:
  Viewer(SessionOptions session, const ViewerOptions& options)
      : wanted_(std::move(session)),
        options_(options),
        unattended_(options.hidden || wanted_.seconds || !wanted_.script.empty()),
        window_(options.hidden) {
    wanted_.with_assets = true;
    Connect();
  }

  void Run() {
    // Bounds the frame rate where nothing else does, as when the window is out of sight.
    const Duration shortest_frame = options_.hidden ? kStepDuration * 2 : kStepDuration / 5;
    for (bool last = false; !last;) {
      const Time began = Clock::now();
      last = !TakeEvents() || Interrupted();
      if (play_) play_->TakeInput();
      if (session_ && !Poll({})) last = last || unattended_;
      Draw(last);
      while (session_ && !last && Clock::now() < began + shortest_frame &&
             Poll(began + shortest_frame - Clock::now()))
        continue;
      if (!session_) SDL_WaitEventTimeout(nullptr, 30);
    }
    if (!failure_.empty()) throw std::runtime_error(failure_);
  }

 private:
  void Connect() {
    form_.reset();
    try {
      session_.emplace(wanted_);
    } catch (const std::runtime_error& error) {
      if (unattended_) throw;
      ShowForm(error.what());
    }
  }

  void ShowForm(const std::string& message) {
    if (!message.empty()) Print(stderr, "{}\n", message);
    const std::optional<std::vector<ListedRoom>> rooms =
        session_ ? session_->client().bulletin().rooms() : std::nullopt;
    play_.reset();
    session_.reset();
    window_.SetTitle("Statecraft");
    form_.emplace(wanted_, rooms && rooms->empty() ? "there are no rooms yet" : message,
                  rooms.value_or(std::vector<ListedRoom>()));
  }

  // False if the session is over. An unattended one is kept, for its last frame.
  bool Poll(Duration wait) {
    const bool going = session_->Poll(wait);
    if (FollowScene() && going) return true;
    const std::string failure = session_->Failure().value_or("");
    if (unattended_) {
      failure_ = failure;
    } else {
      ShowForm(failure);
    }
    return false;
  }

  bool FollowScene() {
    Client& client = session_->client();
    try {
      if (play_) play_->FollowScene();
      if (!play_ && client.joined())
        play_.emplace(client, window_, options_.debugging, options_.hidden);
    } catch (const std::runtime_error& error) {
      client.Quit(Ending::Reason::kBadServer, error.what());
    }
    return !client.ending();
  }

  // False if the window is being closed.
  bool TakeEvents() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (TakeCompositionEvent(event)) continue;
      ImGui_ImplSDL2_ProcessEvent(&event);
      if (event.type == SDL_QUIT) return false;
      // SDL closes it on quitting.
      if (event.type == SDL_CONTROLLERDEVICEADDED) SDL_GameControllerOpen(event.cdevice.which);
      if (play_) play_->OnEvent(event);
      // Debian 12's ImGui misses a key that goes down and up within one frame.
      if (event.type == SDL_KEYDOWN && SDL_IsTextInputActive() == SDL_TRUE) break;
    }
    return true;
  }

  void Draw(bool last) {
    window_.BeginFrame();
    bool connect = false;
    if (play_) {
      play_->Draw(Clock::now());
    } else if (session_) {
      if (DrawJoining(*session_)) session_->client().Leave();
    } else {
      connect = form_->Draw(wanted_);
    }
    window_.EndFrame(last ? options_.screenshot : "");
    if (connect) Connect();
  }

  SessionOptions wanted_;
  const ViewerOptions& options_;
  bool unattended_;
  Window window_;
  std::optional<Session> session_;
  std::optional<PlayScreen> play_;
  std::optional<ConnectScreen> form_;
  std::string failure_;
};

}  // namespace

void RunViewer(SessionOptions session, const ViewerOptions& options) {
  Viewer(std::move(session), options).Run();
}

}  // namespace statecraft
