#include "client/core/client.h"

#include "client/core/client_state.h"
#include "shared/base/text.h"

namespace statecraft {

Client::Client(ClientOptions options, DatagramSink& sink, AssetStore* store)
    : state_(std::make_unique<State>(*this, std::move(options), sink, store)) {}

Client::~Client() = default;

void Client::Receive(std::span<uint8_t> datagram, Time now) { state_->Receive(datagram, now); }
void Client::Update(Time now) { state_->Update(now); }

void Client::Say(std::string_view text) {
  wire::ClientMessage message;
  message.set_chat(std::string(text.substr(0, 2 * kLongestChat)));
  if (state_->uplink.seated()) state_->uplink.SendReliably(message);
}

void Client::Watch(bool backward) {
  wire::ClientMessage message;
  message.set_watch(backward ? -1 : 1);
  if (state_->uplink.seated()) state_->uplink.SendReliably(message);
}

void Client::Command(std::string_view name, std::string_view argument) {
  wire::ClientMessage message;
  message.mutable_command()->set_name(std::string(name.substr(0, 4 * kLongestName)));
  message.mutable_command()->set_argument(std::string(argument.substr(0, 2 * kLongestChat)));
  const std::string shown = Printable(name.substr(0, kLongestName));
  if (!state_->uplink.seated())
    return state_->bulletin.Add(CommandAnswer{shown, "there is no connection to a room"});
  state_->asked.Push(shown);
  state_->uplink.SendReliably(message);
}

std::optional<std::pair<size_t, size_t>> Client::download_progress() const {
  if (!state_->next_scene || !state_->next_scene->downloads || !state_->uplink.seated())
    return std::nullopt;
  const Downloads& downloads = *state_->next_scene->downloads;
  const size_t all = downloads.missing_bytes();
  return std::pair(
      std::min(downloads.taken_bytes() + state_->uplink.connection()->reliable().partial_bytes(),
               all),
      all);
}

uint32_t Client::focus() const {
  const RemoteEntity* own = replica().own();
  return own != nullptr ? own->id : state_->scene->watched;
}

LinkFigures Client::figures() const {
  LinkFigures figures{state_->round_trip, state_->conditioner.bytes_down(),
                      state_->conditioner.bytes_up()};
  if (const Connection* connection = state_->uplink.connection())
    std::tie(figures.arrived, figures.sent) = connection->arrived_and_sent();
  return figures;
}

void Client::Quit(Ending::Reason reason, std::string message) {
  state_->uplink.Quit(reason, std::move(message));
}
bool Client::joined() const { return state_->scene != nullptr; }
uint32_t Client::scene() const { return state_->scenes; }
bool Client::reconnecting() const { return state_->uplink.reconnecting(); }
const std::optional<Ending>& Client::ending() const { return state_->uplink.ending(); }
bool Client::spectating() const { return state_->options.spectate || state_->playhead; }
Controls& Client::controls() { return state_->controls; }
Bulletin& Client::bulletin() { return state_->bulletin; }
const Bulletin& Client::bulletin() const { return state_->bulletin; }
void Client::set_inspecting(bool inspecting) { state_->inspecting = inspecting; }
std::optional<Duration> Client::step_lateness() const { return state_->step_lateness; }
LinkFaults Client::faults() const { return state_->conditioner.faults(); }
void Client::set_faults(const LinkFaults& faults) { state_->conditioner.set_faults(faults); }
const Catalog& Client::catalog() const { return state_->scene->catalog; }
const Replica& Client::replica() const { return state_->scene->replica; }
const std::vector<std::string>& Client::assets() const {
  return state_->scene->downloads->contents();
}
const std::string& Client::room() const { return state_->uplink.room(); }
const std::string& Client::invite() const { return state_->uplink.invite(); }
const std::string& Client::player_id() const { return state_->player_id; }
const DrawClocks& Client::clocks() const { return state_->scene->clocks; }
PredictionFigures Client::prediction() const {
  return state_->scene->predictor ? state_->scene->predictor->figures() : PredictionFigures{};
}

uint32_t Client::carrier() const { return state_->scene->carrier; }
const History<std::vector<Shape>>& Client::shapes() const { return state_->scene->shapes; }
const std::optional<Playhead>& Client::playhead() const { return state_->playhead; }
uint32_t Client::frames() const { return state_->inputs.newest(); }
uint32_t Client::applied_frames() const { return state_->applied_frames; }
Time Client::FrameTime(uint32_t frame) const {
  return *state_->playing_since + frame * kStepDuration -
         FromSeconds(state_->frame_clock.shift() / kStepsPerSecond);
}

}  // namespace statecraft
