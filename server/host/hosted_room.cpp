#include "server/host/hosted_room.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "proto/play.pb.h"
#include "server/stream/server_messages.h"

namespace statecraft {

HostedRoom::HostedRoom(ServerState& server, SnapshotSender& sender, const Stopwatch& stopwatch,
                       const Seat& seat)
    : server_(server),
      sender_(sender),
      stopwatch_(stopwatch),
      game_version_(server.game_version()),
      room_(game_version_->game, RoomSeed(server.settings.seed, seat.room_name)),
      feed_(room_),
      entities_(room_.map().spawns.size()),
      package_(game_version_->PackageOf(room_.map())),
      id_(seat.room),
      name_(seat.room_name) {
  if (server.recording_writer != nullptr)
    recorder_ = std::make_unique<Recorder>(*server.recording_writer, name_, feed_, game_version_);
}

PlayerId HostedRoom::Apply(const RoomInput& input) {
  const PlayerId player = input.GiveTo(room());
  if (recorder_) recorder_->OnRoomInput(input, player);
  return player;
}

void HostedRoom::BetweenSteps(std::move_only_function<void()> task) {
  if (!aside()) return task();
  postponed_.push_back(std::move(task));
}

TransitionLog& HostedRoom::WatchTransitions() {
  look_until_ = ticks_ + 5 * kStepsPerSecond;
  if (!transition_log_) transition_log_ = std::make_unique<TransitionLog>(room_);
  return *transition_log_;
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
  const auto place = std::ranges::find(members_, &member, &std::unique_ptr<Member>::get);
  if (std::cmp_less(place - members_.begin(), sent_)) --sent_;
  std::unique_ptr<Member> gone = std::move(*place);
  members_.erase(place);
  BetweenSteps([this, gone = std::move(gone)] {
    if (gone->player == kNoPlayer) return;
    if (gone->restored) WriteSaves(*gone);
    Apply({RoomInput::Type::kLeave, gone->player});
  });
}

void HostedRoom::SetAway(Member& member, bool away) {
  member.away = away;
  if (member.player != kNoPlayer)
    Apply({away ? RoomInput::Type::kAway : RoomInput::Type::kBack, member.player});
}

void HostedRoom::BeginScene(Time now) {
  scene_ = room_.scene();
  package_ = game_version_->PackageOf(room_.map());
  // One that is still loading gets the newest manifest once it has finished with the last.
  for (const auto& member : members_) {
    if (member->session.stream.loaded()) SendScene(*member, now);
  }
}

void HostedRoom::SendScene(Member& member, Time now) {
  member.session.playing = false;
  member.session.scene = scene_;
  member.session.stream.SendManifest(package_, now);
}

// Called again and again for a member that has loaded its manifest, until it is playing.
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
    SaveStore* store =
        game_version_->game->saves && !member.seat.spectator ? server_.saves() : nullptr;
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
  member.inputs.set_steady(input.predicts() && game_version_->game->predict);
  if (input.epoch() > stream.epoch() ||
      !member.inputs.Receive(input.first_frame(),
                             {input.runs().data(), static_cast<size_t>(input.runs_size())})) {
    return false;
  }
  member.view_gap = input.view_gap();
  stream.Acknowledge(input);
  if (!member.session.playing && input.epoch() == stream.epoch() && !aside())
    StartPlaying(member, now);
  return true;
}

void HostedRoom::TakeCommand(Member& member, CommandText command) {
  if (member.seat.spectator) {
    member.session.stream.AnswerCommand(command.name, "spectators cannot send commands");
  } else if (member.player == kNoPlayer) {
    member.session.early_commands.push_back(std::move(command));
  } else {
    BetweenSteps([this, input = RoomInput{RoomInput::Type::kCommand, member.player,
                                          std::move(command)}] { Apply(input); });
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

const Entity* HostedRoom::CharacterOf(const Member& member) {
  const PlayerId id = member.player != kNoPlayer ? member.player : member.watching;
  return id == kNoPlayer ? nullptr : room_.Find(room_.player(id).character);
}

void HostedRoom::SendNextSnapshot() {
  Member& member = *members_[sent_++];
  if (!member.connection().open()) return;
  if (!member.session.playing || waiting_) return member.connection().link.Nudge();
  const bool plays = member.player != kNoPlayer;
  if (!plays) {
    const int8_t moves = std::exchange(member.watch_moves, 0);
    for (int left = std::abs(moves); left > 0; --left) Watch(member, moves < 0);
    if (CharacterOf(member) == nullptr) Watch(member, false);
  }
  const Entity* character = CharacterOf(member);
  if (!plays || character != nullptr)
    sender_.Send(
        member.session.stream,
        {character, plays, member.away, member.inputs.applied(), member.inputs.TakeTiming()}, room_,
        feed_, lateness_);
  if (room_.game().shares_contents)
    member.session.stream.SendContents(room_, plays ? character : nullptr);
}

}  // namespace statecraft
