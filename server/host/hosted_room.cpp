#include "server/host/hosted_room.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "proto/play.pb.h"
#include "server/stream/server_messages.h"
#include "shared/machine/timeline.h"

namespace statecraft {

HostedRoom::HostedRoom(ServerState& server, SnapshotSender& sender, const Seat& seat)
    : server_(server),
      sender_(sender),
      game_version_(server.game_version()),
      room_(game_version_->game, RoomSeed(server.settings.seed, seat.room_name)),
      feed_(room_),
      id_(seat.room),
      name_(seat.room_name) {
  if (server.recording_writer != nullptr)
    recorder_ = std::make_unique<Recorder>(*server.recording_writer, name_, feed_, sender.writer(),
                                           game_version_);
}

PlayerId HostedRoom::Apply(const RoomInput& input) {
  const PlayerId player = input.GiveTo(room_);
  if (recorder_) recorder_->OnRoomInput(input, player);
  return player;
}

TransitionLog& HostedRoom::WatchTransitions() {
  look_until_ = ticks_ + 5 * kStepsPerSecond;
  if (!transition_log_) transition_log_ = std::make_unique<TransitionLog>(room_);
  return *transition_log_;
}

void HostedRoom::Reload(Time now) {
  outdated_ = false;
  std::shared_ptr<const GameVersion> game_version = server_.game_version();
  if (game_version == game_version_) return;
  has_saved_ = has_saved_ || room_.game().saves;
  room_.Reload(game_version->game);
  game_version_ = std::move(game_version);
  // The same number may now be another state.
  listed_.reset();
  feed_.Capture();
  if (recorder_) recorder_->OnReload(game_version_);
  BeginScene(now);
}

Member* HostedRoom::Find(const std::string& player_id) const {
  const auto found = std::ranges::find_if(
      members_, [&](const auto& it) { return it->seat.player_id == player_id; });
  return found != members_.end() ? found->get() : nullptr;
}

Member& HostedRoom::Add(SnapshotStream stream, const Seat& seat, const JoinRequest& request,
                        Time now) {
  Member& member = *members_.emplace_back(std::make_unique<Member>(
      Member{.session = {.stream = std::move(stream), .wants_roster = request.wants_roster},
             .seat = seat,
             .name = request.name,
             .client_run = request.session}));
  SendScene(member, now);
  SyncSaves(member);
  return member;
}

void HostedRoom::Resume(Member& member, SnapshotStream stream, const Seat& seat,
                        const JoinRequest& request, Time now) {
  assert(seat.player_id == member.seat.player_id && seat.spectator == member.seat.spectator);
  member.session = {.stream = std::move(stream), .wants_roster = request.wants_roster};
  member.seat = seat;
  // The same client repeats the frames that it has not seen applied; another counts from the start.
  if (std::exchange(member.client_run, request.session) != request.session) member.inputs = {};
  // It may have played at another server meanwhile.
  if (member.save_lease && !member.save_lease->Refresh()) member.restored = false;
  SendScene(member, now);
}

void HostedRoom::Remove(Member& member) {
  if (member.player != kNoPlayer) {
    if (member.restored) WriteSaves(member);
    Apply({RoomInput::Type::kLeave, member.player});
  }
  std::erase_if(members_, [&](const auto& it) { return it.get() == &member; });
}

void HostedRoom::SetAway(Member& member, bool away) {
  member.away = away;
  if (member.player != kNoPlayer)
    Apply({away ? RoomInput::Type::kAway : RoomInput::Type::kBack, member.player});
}

void HostedRoom::BeginScene(Time now) {
  scene_ = room_.scene();
  // One that is still loading gets the newest manifest once it has finished with the last.
  for (const auto& member : members_) {
    if (member->session.stream.loaded()) SendScene(*member, now);
  }
}

void HostedRoom::SendScene(Member& member, Time now) {
  member.session.playing = false;
  member.session.scene = scene_;
  member.session.stream.SendManifest(game_version_->PackageOf(room_.map()), now);
}

// Called with each input from a member that has loaded its manifest, until it is playing.
void HostedRoom::StartPlaying(Member& member, Time now) {
  if (member.session.scene != scene_) return SendScene(member, now);
  if (!member.seat.spectator && member.player == kNoPlayer) {
    const bool saves_are_in = SyncSaves(member);
    if (!saves_are_in) return;
    member.player = Apply({.type = RoomInput::Type::kJoin, .text = {.name = member.name}});
    // Only now is there a player to give them to, and it must have them before its first step.
    SyncSaves(member);
    for (CommandText& command : std::exchange(member.session.early_commands, {}))
      TakeCommand(member, std::move(command));
  }
  member.session.playing = true;
}

bool HostedRoom::SyncSaves(Member& member) {
  using Access = SaveStore::Lease::State;
  if (!member.save_lease) {
    SaveStore* store = room_.game().saves && !member.seat.spectator ? server_.saves() : nullptr;
    if (store == nullptr) return true;
    member.save_lease = std::make_unique<SaveStore::Lease>(*store, member.seat.player_id);
  }
  SaveStore::Lease::News news = member.save_lease->Poll();
  if (news.state == Access::kTaken) member.session.ousted = true;
  if (news.state == Access::kOpening || member.player == kNoPlayer)
    return news.state != Access::kOpening;
  if (!std::exchange(member.restored, true) || news.replaced) {
    Apply({RoomInput::Type::kSaved, member.player, {}, member.save_lease->values()});
    if (news.state == Access::kUnavailable)
      member.session.stream.Notify(
          "your progress could not be loaded, so none will be saved until you join again");
  }
  std::erase_if(news.confirmed, [](const auto& it) { return IsRenamingNote(it.first); });
  if (!news.confirmed.empty()) member.session.stream.SendIfRoom(SavedMessage(news.confirmed));
  WriteSaves(member);
  return true;
}

void HostedRoom::WriteSaves(Member& member) {
  member.save_lease->Write(room_.seats().Unsaved(member.player, member.save_lease->values()));
}

bool HostedRoom::TakeInput(Member& member, const wire::Input& input, Time now) {
  SnapshotStream& stream = member.session.stream;
  if (input.epoch() > stream.epoch() ||
      !member.inputs.Receive(input.first_frame(),
                             {input.runs().data(), static_cast<size_t>(input.runs_size())})) {
    return false;
  }
  member.view_gap = input.view_gap();
  stream.Acknowledge(input);
  if (!member.session.playing && input.epoch() == stream.epoch()) StartPlaying(member, now);
  return true;
}

void HostedRoom::TakeCommand(Member& member, CommandText command) {
  if (member.seat.spectator) {
    member.session.stream.AnswerCommand(command.name, "spectators cannot send commands");
  } else if (member.player == kNoPlayer) {
    member.session.early_commands.push_back(std::move(command));
  } else {
    Apply({RoomInput::Type::kCommand, member.player, std::move(command)});
  }
}

void HostedRoom::Watch(Member& spectator, bool backward) {
  const auto count = static_cast<PlayerId>(room_.players().size());
  PlayerId id = spectator.watching < count ? spectator.watching : count - 1;
  spectator.watching = kNoPlayer;
  for (PlayerId tried = 0; tried < count && spectator.watching == kNoPlayer; ++tried) {
    id = (id + (backward ? count - 1 : 1)) % count;
    if (room_.Find(room_.player(id).character) != nullptr) spectator.watching = id;
  }
}

void HostedRoom::Say(std::string_view name, std::string_view text) {
  const SharedMessage message = ChatMessage(name, text, name.empty());
  for (const auto& member : members_) member->session.stream.SendIfRoom(message);
}

void HostedRoom::TakeSteps(StepStats& figures, Time due, Time now) {
  Prefetch(this, this + 1);
  for (uint32_t i = 0; i < kStepsPerSnapshot; ++i) {
    lateness_ = figures.BeginStep(due);
    if (i == 0) BeginTurn(now);
    Step(figures, now);
  }
}

void HostedRoom::BeginTurn(Time now) {
  // Often enough for saves and the roster. Rooms take turns, so that no slice has them all.
  constexpr uint32_t kPeriodicTurns = 7;
  if ((ticks_ / kStepsPerSnapshot + id_) % kPeriodicTurns == 0) DoPeriodicWork(now);
  waiting_ = WaitsForLoading();
  const auto first_members = std::span(members_).first(std::min(kWarmAhead, members_.size()));
  for (const auto& member : first_members) member->Warm(true);
  room_.Warm();
  feed_.Warm();
  for (const auto& member : first_members) member->WarmConnection();
}

void HostedRoom::Step(StepStats& figures, Time now) {
  ++ticks_;
  if (waiting_) {
    for (const auto& member : members_) member->inputs.Next();
    return;
  }
  FeedInputs();
  if (figures.timing()) {
    room_.Step([&](StepPhase phase) { figures.Lap(static_cast<size_t>(phase)); });
  } else {
    room_.Step();
  }
  feed_.Capture();
  if (recorder_) recorder_->OnStep();
  PassOnResults();
  figures.Lap(StepStats::kCapture);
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

void HostedRoom::PassOnResults() {
  for (const CommandResult& result : room_.seats().command_results()) {
    const auto sender =
        std::ranges::find(members_, result.player, [](const auto& it) { return it->player; });
    assert(sender != members_.end());
    (*sender)->session.stream.AnswerCommand(result.command, result.refusal);
  }
  for (const std::string& text : room_.announcements()) Say("", text);
  const Entity* own = room_.own();
  const Listed listed{room_.locked(),
                      own != nullptr ? std::optional(own->layers[0].playback.state) : std::nullopt};
  if (std::exchange(listed_, listed) != listed)
    server_.directory.Describe(id_, room_.locked(), own != nullptr ? StateIn(*own, 0).name : "");
}

void HostedRoom::DoPeriodicWork(Time now) {
  if (outdated_) Reload(now);
  if (transition_log_ && ticks_ >= look_until_) transition_log_.reset();
  if (recorder_ && recorder_->stopped()) recorder_.reset();
  roster_.Send(room_, members_);
  // A game that has stopped saving may still have changes to write and confirm.
  has_saved_ = has_saved_ || room_.game().saves;
  if (!has_saved_) return;
  for (const auto& member : members_) SyncSaves(*member);
}

const Entity* HostedRoom::CharacterOf(const Member& member) {
  const PlayerId id = member.player != kNoPlayer ? member.player : member.watching;
  return id == kNoPlayer ? nullptr : room_.Find(room_.player(id).character);
}

void HostedRoom::SendSnapshot(Member& member) {
  if (!member.session.playing || waiting_) return member.connection().link.Nudge();
  const bool plays = member.player != kNoPlayer;
  if (!plays && CharacterOf(member) == nullptr) Watch(member, false);
  const Entity* character = CharacterOf(member);
  if (!plays || character != nullptr)
    sender_.Send(member.session.stream, {character, plays, member.away, member.inputs.applied()},
                 room_, feed_, lateness_);
}

}  // namespace statecraft
