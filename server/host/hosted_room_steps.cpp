// How a hosted room takes its steps, on its worker or aside.

#include <algorithm>
#include <new>
#include <utility>

#include "server/host/hosted_room.h"
#include "server/stream/server_messages.h"
#include "shared/base/text.h"
#include "shared/machine/timeline.h"

namespace statecraft {

namespace {

// A step that takes longer than this is too long for a worker. The room comes back once a second's
// steps have each taken under half of it.
constexpr std::chrono::milliseconds kLongStep{4};
// A heap of them can wake all at once.
constexpr size_t kManyLooseBodies = 256;

}  // namespace

bool HostedRoom::TakeSteps(StepStats& figures, Time due, Time now) {
  Prefetch(this, this + 1);
  if (steps_taken_ == 0 && outdated_ && IsPeriodicTurn()) BeginReload(now);
  while (!aside() && steps_taken_ < kStepsPerSnapshot) {
    lateness_ = figures.BeginStep(due);
    if (steps_taken_++ == 0) BeginTurn();
    BeginStep(figures, now);
  }
  if (aside()) return false;
  steps_taken_ = sent_ = 0;
  return true;
}

void HostedRoom::GoAside(std::move_only_function<void()> work, Finish finish) {
  finish_ = finish;
  job_ = server_.helpers().Run([this, work = std::move(work)] mutable {
    const Duration before = stopwatch_.cpu();
    work();
    // The worker would otherwise do this, for the first snapshot.
    if (room_.game().view && room_.step() % kStepsPerSnapshot == 0) feed_.Index();
    spent_aside_ = stopwatch_.cpu() - before;
  });
}

void HostedRoom::Return(Time now) {
  const auto catch_up = [this] {
    for (auto& task : std::exchange(postponed_, {})) task();
  };
  try {
    std::exchange(job_, {}).get();
    if (!broken_) (this->*finish_)(now);
  } catch (...) {
    catch_up();
    throw;
  }
  catch_up();
  meter_.AddStepping(spent_aside_);
  if (spent_aside_ > kLongStep / 2) heavy_steps_ = kStepsPerSecond;
  for (const auto& member : members_) {
    if (!broken_ && !member->session.playing && member->session.stream.loaded())
      StartPlaying(*member, now);
  }
}

void HostedRoom::NoteStepping(Duration spent) {
  meter_.AddStepping(spent);
  if (spent > kLongStep * kStepsPerSnapshot) heavy_steps_ = kStepsPerSecond;
}

void HostedRoom::ClaimMemory(size_t arrivals) {
  if (arrivals <= kManyEntities) return;
  promised_ = server_.memory.ForGrowth(RoomBytes(room_.game(), arrivals));
  promised_until_ = room_.step() + kStepsPerSecond / 2;
  if (!promised_) throw std::bad_alloc();
}

void HostedRoom::BeginReload(Time now) {
  outdated_ = false;
  next_version_ = server_.game_version();
  if (next_version_ == game_version_) return next_version_.reset();
  has_saved_ = has_saved_ || room_.game().saves;
  // It goes on with the map of the same name, or else the first.
  const std::vector<Map>& maps = next_version_->game->maps;
  const size_t arrivals = std::max(
      entities_, maps[FindName(NamesOf(maps), room_.map().name).value_or(0)].spawns.size());
  const auto reload = [this, arrivals] {
    ClaimMemory(arrivals / 2);
    room_.Reload(next_version_->game);
    feed_.Capture();
    if (recorder_) recorder_->OnReload(next_version_);
  };
  if (arrivals > kManyEntities) return GoAside(reload, &HostedRoom::EndReload);
  reload();
  EndReload(now);
}

void HostedRoom::EndReload(Time now) {
  game_version_ = std::move(next_version_);
  // The same number may now be another state.
  listed_.reset();
  BeginScene(now);
}

// Often enough for saves and the roster. Rooms take turns, so that no slice has them all.
bool HostedRoom::IsPeriodicTurn() const {
  constexpr uint32_t kPeriodicTurns = 7;
  return (ticks_ / kStepsPerSnapshot + id_) % kPeriodicTurns == 0;
}

void HostedRoom::BeginTurn() {
  if (IsPeriodicTurn() || meter_.slowed()) DoPeriodicWork();
  waiting_ = WaitsForLoading();
  const auto first_members = std::span(members_).first(std::min(kWarmAhead, members_.size()));
  for (const auto& member : first_members) member->Warm(true);
  room_.Warm();
  if (entities_ <= kManyEntities) feed_.Warm();
  for (const auto& member : first_members) member->WarmConnection();
}

void HostedRoom::BeginStep(StepStats& figures, Time now) {
  ++ticks_;
  if (waiting_) {
    for (const auto& member : members_) member->inputs.Next();
    return;
  }
  FeedInputs();
  std::ranges::transform(figures.totals.exhausted, room_.TakeExhausted(),
                         figures.totals.exhausted.begin(), std::plus());
  if (heavy_steps_ > 0 || room_.loose_bodies() > kManyLooseBodies) {
    heavy_steps_ -= std::min(heavy_steps_, 1U);
    return GoAside(
        [this] {
          room_.Play(nullptr);
          SettleStep(nullptr);
        },
        &HostedRoom::EndStep);
  }
  const Simulation::Lap lap =
      figures.timing() ? [&](StepPhase phase) { figures.Lap(static_cast<size_t>(phase)); }
                       : Simulation::Lap();
  room_.Play(lap);
  if (room_.arrivals() > kManyEntities)
    return GoAside([this] { SettleStep(nullptr); }, &HostedRoom::EndStep);
  SettleStep(lap);
  EndStep(now);
  figures.Lap(StepStats::kCapture);
}

void HostedRoom::SettleStep(const Simulation::Lap& lap) {
  // The directory has claimed for the first.
  if (room_.step() > 1) ClaimMemory(room_.arrivals());
  room_.Settle(lap);
  feed_.Capture();
  if (recorder_) recorder_->OnStep();
}

void HostedRoom::EndStep(Time now) {
  entities_ = room_.entities().size();
  PassOnResults(now);
  if (room_.scene() == scene_) return;
  wait_until_ = ticks_ + room_.game().load_steps;
  BeginScene(now);
}

bool HostedRoom::WaitsForLoading() {
  const auto loads = [](const auto& member) {
    return member->player != kNoPlayer && !member->away && !member->session.playing;
  };
  if (ticks_ < wait_until_ && std::ranges::any_of(members_, loads)) return true;
  wait_until_ = 0;
  return false;
}

void HostedRoom::FeedInputs() {
  for (size_t i = 0; i < members_.size(); ++i) {
    if (i + kWarmAhead < members_.size()) members_[i + kWarmAhead]->Warm(false);
    Member* member = members_[i].get();
    // Input waits for the character, so that a press in the very first frame is not lost.
    if (member->player == kNoPlayer || room_.player(member->player).character.id == 0) continue;
    const InputFrame frame = member->inputs.Next();
    room_.SetInput(member->player, frame, member->view_gap);
    if (recorder_) recorder_->OnInput(member->player, frame, member->view_gap);
  }
}

Member* HostedRoom::MemberPlaying(PlayerId player) const {
  const auto found = std::ranges::find(members_, player, [](const auto& it) { return it->player; });
  return found != members_.end() ? found->get() : nullptr;
}

// A member may have left while the room was aside.
void HostedRoom::PassOnResults(Time now) {
  for (const CommandResult& result : room_.seats().command_results()) {
    if (Member* sender = MemberPlaying(result.player))
      sender->session.stream.AnswerCommand(result.command, result.refusal);
  }
  for (const auto& [to, name, value] : room_.messages()) {
    if (Member* member = MemberPlaying(to))
      member->session.stream.SendIfRoom(name.empty() ? ChatMessage("", value.text(), true)
                                                     : MessageFromScript(name, value));
  }
  for (const auto& [failed, text] : room_.TakeScriptNotes())
    script_log_.Write(now, failed ? LogLevel::kError : LogLevel::kInfo,
                      "a script in '{room}': {script}", {{"room", name_}, {"script", text}});
  for (const std::string& text : room_.announcements()) Say("", text);
  const Entity* own = room_.own();
  const Listed listed{room_.locked(),
                      own != nullptr ? std::optional(own->layers[0].playback.state) : std::nullopt};
  if (std::exchange(listed_, listed) != listed)
    server_.directory.Describe(id_, room_.locked(), own != nullptr ? StateIn(*own, 0).name : "");
}

void HostedRoom::DoPeriodicWork() {
  if (promised_ && room_.step() >= promised_until_) promised_.reset();
  if (transition_log_ && ticks_ >= look_until_) transition_log_.reset();
  if (recorder_ && recorder_->stopped()) recorder_.reset();
  roster_.Send(room_, members_);
  // A game that has stopped saving may still have changes to write and confirm.
  has_saved_ = has_saved_ || room_.game().saves;
  if (!has_saved_) return;
  for (const auto& member : members_) SyncSaves(*member);
}

}  // namespace statecraft
