#include "server/host/hosted_room.h"

#include <algorithm>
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

PlayerId HostedRoom::Tell(const RoomInput& input) {
  const PlayerId player = input.GiveTo(room_);
  if (recorder_) recorder_->OnRoomInput(input, player);
  return player;
}

TransitionLog& HostedRoom::Look() {
  look_until_ = ticks_ + 5 * kStepsPerSecond;
  if (!transition_log_) transition_log_ = std::make_unique<TransitionLog>(room_);
  return *transition_log_;
}

void HostedRoom::Reload(Time now) {
  outdated_ = false;
  std::shared_ptr<const GameVersion> game_version = server_.game_version();
  if (game_version == game_version_) return;
  room_.Reload(game_version->game);
  game_version_ = std::move(game_version);
  described_.second = -2;
  feed_.Capture();
  if (recorder_) recorder_->OnReload(game_version_);
  BeginScene(now);
}

Peer* HostedRoom::Find(const std::string& player_id) const {
  const auto found =
      std::ranges::find_if(peers_, [&](const Peer* it) { return it->seat.player_id == player_id; });
  return found != peers_.end() ? *found : nullptr;
}

void HostedRoom::Add(Peer& peer, Peer* before, Time now) {
  peer.room = this;
  roster_readers_ += peer.wants_roster ? 1 : 0;
  SendScene(peer, now);
  if (before == nullptr) {
    peers_.push_back(&peer);
    SyncProgress(peer);
    return;
  }
  *std::ranges::find(peers_, before) = &peer;
  roster_readers_ -= before->wants_roster ? 1 : 0;
  std::erase(ousted_, before);
  before->room = nullptr;
  peer.player = std::exchange(before->player, kNoPlayer);
  peer.save_lease = std::move(before->save_lease);
  peer.restored = peer.save_lease && peer.save_lease->Refresh() && before->restored;
  peer.watching = before->watching;
  peer.name = before->name;
  peer.away = before->away;
  // The client repeats the frames that it has not seen applied.
  if (peer.session == before->session) peer.inputs = before->inputs;
}

void HostedRoom::Remove(Peer& peer) {
  if (peer.player != kNoPlayer) {
    if (peer.restored)
      peer.save_lease->Write(room_.seats().Unsaved(peer.player, peer.save_lease->values()));
    Tell({RoomInput::Type::kLeave, std::exchange(peer.player, kNoPlayer)});
  }
  peer.save_lease.reset();
  roster_readers_ -= peer.wants_roster ? 1 : 0;
  std::erase(peers_, &peer);
  std::erase(ousted_, &peer);
  peer.room = nullptr;
}

void HostedRoom::SetAway(Peer& peer, bool away) {
  peer.away = away;
  if (peer.player != kNoPlayer)
    Tell({away ? RoomInput::Type::kAway : RoomInput::Type::kBack, peer.player});
}

void HostedRoom::BeginScene(Time now) {
  scene_ = room_.scene();
  // One that is still loading gets the newest manifest once it has finished with the last.
  for (Peer* peer : peers_) {
    if (peer->loaded) SendScene(*peer, now);
  }
}

void HostedRoom::SendScene(Peer& peer, Time now) {
  peer.scene = scene_;
  SendManifest(peer, game_version_->PackageOf(room_.map()), now);
}

void HostedRoom::Admit(Peer& peer, Time now) {
  peer.loaded = true;
  if (peer.scene != scene_) return SendScene(peer, now);
  if (!peer.seat.spectator && peer.player == kNoPlayer) {
    if (!SyncProgress(peer)) return;
    peer.player = Tell({.text = {peer.name}});
    SyncProgress(peer);
    for (CommandText& command : std::exchange(peer.early_commands, {}))
      TakeCommand(peer, std::move(command));
  }
  peer.stage = Peer::Stage::kPlaying;
}

bool HostedRoom::SyncProgress(Peer& peer) {
  using Access = SaveStore::Lease::State;
  if (!peer.save_lease) {
    SaveStore* store = room_.game().saves && !peer.seat.spectator ? server_.saves() : nullptr;
    if (store == nullptr) return true;
    peer.save_lease = std::make_unique<SaveStore::Lease>(*store, peer.seat.player_id);
  }
  const SaveStore::Lease::News news = peer.save_lease->Poll();
  if (news.state == Access::kTaken && std::ranges::count(ousted_, &peer) == 0)
    ousted_.push_back(&peer);
  if (news.state == Access::kOpening || peer.player == kNoPlayer)
    return news.state != Access::kOpening;
  if (!std::exchange(peer.restored, true) || news.replaced) {
    Tell({RoomInput::Type::kSaved, peer.player, {}, peer.save_lease->values()});
    if (news.state == Access::kUnavailable)
      Notify(peer, "your progress could not be loaded, so none will be saved until you join again",
             sender_.counters());
  }
  if (!news.confirmed.empty()) Offer(peer, SavedMessage(news.confirmed), sender_.counters());
  peer.save_lease->Write(room_.seats().Unsaved(peer.player, peer.save_lease->values()));
  return true;
}

bool HostedRoom::TakeInput(Peer& peer, const wire::Input& input, Time now) {
  if (input.epoch() > peer.epoch ||
      !peer.inputs.Receive(input.first_frame(),
                           {input.runs().data(), static_cast<size_t>(input.runs_size())})) {
    return false;
  }
  peer.view_gap = input.view_gap();
  peer.wants_shapes = input.wants_shapes();
  peer.wants_lateness = input.wants_lateness();
  if (input.epoch() != peer.epoch) return true;
  if (peer.stage == Peer::Stage::kLoading) Admit(peer, now);
  const uint32_t known = peer.viewpoint.acknowledged_step;
  peer.viewpoint.Acknowledge(input.snapshot_step());
  if (peer.viewpoint.acknowledged_step != known) {
    peer.pacer.OnAcknowledged(peer.viewpoint.written_step - input.snapshot_step(),
                              input.loss_percent());
  }
  return true;
}

void HostedRoom::TakeCommand(Peer& peer, CommandText command) {
  if (peer.seat.spectator) {
    Rule(peer, command.name, "spectators cannot send commands", sender_.counters());
  } else if (peer.player == kNoPlayer) {
    peer.early_commands.push_back(std::move(command));
  } else {
    Tell({RoomInput::Type::kCommand, peer.player, std::move(command)});
  }
}

void HostedRoom::Watch(Peer& spectator, bool backward) {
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
  for (Peer* peer : peers_) Offer(*peer, message, sender_.counters());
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
  constexpr uint32_t kTendingPeriod = 7;
  if ((ticks_ / kStepsPerSnapshot + id_) % kTendingPeriod == 0) Tend(now);
  waiting_ = WaitsForLoading();
  const auto first_peers = std::span(peers_).first(std::min(kWarmAhead, peers_.size()));
  for (const Peer* peer : first_peers) peer->Warm(true);
  room_.Warm();
  feed_.Warm();
  for (const Peer* peer : first_peers) PrefetchAll(peer->viewpoint.in_view);
}

void HostedRoom::Step(StepStats& figures, Time now) {
  ++ticks_;
  if (waiting_) {
    for (Peer* peer : peers_) peer->inputs.Next();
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
  Report();
  figures.Lap(StepStats::kCapture);
  if (room_.scene() == scene_) return;
  wait_until_ = ticks_ + room_.game().load_steps;
  BeginScene(now);
}

bool HostedRoom::WaitsForLoading() {
  const auto loads = [](const Peer* peer) {
    return peer->player != kNoPlayer && !peer->away && peer->stage == Peer::Stage::kLoading;
  };
  if (ticks_ < wait_until_ && std::ranges::any_of(peers_, loads)) return true;
  wait_until_ = 0;
  return false;
}

void HostedRoom::FeedInputs() {
  for (size_t i = 0; i < peers_.size(); ++i) {
    if (i + kWarmAhead < peers_.size()) peers_[i + kWarmAhead]->Warm(false);
    Peer* peer = peers_[i];
    // Input waits for the character, so that a press in the very first frame is not lost.
    if (peer->player == kNoPlayer || room_.player(peer->player).character.id == 0) continue;
    const InputFrame frame = peer->inputs.Next();
    room_.SetInput(peer->player, frame, peer->view_gap);
    if (recorder_) recorder_->OnInput(peer->player, frame, peer->view_gap);
  }
}

void HostedRoom::Report() {
  for (const CommandResult& result : room_.seats().command_results())
    Rule(**std::ranges::find(peers_, result.player, &Peer::player), result.command, result.refusal,
         sender_.counters());
  for (const std::string& text : room_.announcements()) Say("", text);
  const Entity* own = room_.own();
  const std::pair description(room_.locked(), own != nullptr ? own->layers[0].playback.state : -1);
  if (std::exchange(described_, description) != description)
    server_.directory.Describe(id_, room_.locked(), own != nullptr ? StateIn(*own, 0).name : "");
}

void HostedRoom::Tend(Time now) {
  if (outdated_) Reload(now);
  if (transition_log_ && ticks_ >= look_until_) transition_log_.reset();
  if (recorder_ && recorder_->stopped()) recorder_.reset();
  if (roster_readers_ > 0) roster_.Send(room_, peers_);
  if (!room_.game().saves) return;
  for (Peer* peer : peers_) SyncProgress(*peer);
}

const Entity* HostedRoom::CharacterOf(const Peer& peer) {
  const PlayerId id = peer.player != kNoPlayer ? peer.player : peer.watching;
  return id == kNoPlayer ? nullptr : room_.Find(room_.player(id).character);
}

void HostedRoom::SendSnapshot(Peer& peer) {
  if (peer.stage != Peer::Stage::kPlaying || waiting_) return peer.connection.Nudge();
  const bool plays = peer.player != kNoPlayer;
  if (!plays && CharacterOf(peer) == nullptr) Watch(peer, false);
  const Entity* character = CharacterOf(peer);
  if (!plays || character != nullptr)
    sender_.SendSnapshot(peer, room_, feed_, character, lateness_);
}

}  // namespace statecraft
