// How a shard shares its time among its rooms, and measures them.

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "server/host/shard.h"

namespace statecraft {

namespace {

constexpr Duration kTurnDuration = kStepDuration * kStepsPerSnapshot;
constexpr uint32_t kTurnsEachSecond = kStepsPerSecond / kStepsPerSnapshot;
// A room that is further behind than this loses the time.
constexpr uint32_t kMostOwed = TurnScheduler::kLongestCatchUp / kTurnDuration + 1;
constexpr std::chrono::milliseconds kReviewPeriod{250};
constexpr const char* kLacksMemory = "the server has no memory for it";
constexpr const char* kClosedForMemory = "the room has closed, as the server has no memory for it";

}  // namespace

void Shard::OnDue(Tenant& tenant, Time due, Time now) {
  HostedRoom& room = tenant.room;
  if (room.broken()) return;
  tenant.last_due = due;
  if (tenant.owed < kMostOwed) {
    if (tenant.owed++ == 0) tenant.due = due;
    if (!room.aside()) queue_.Push(room.id(), tenant.tag);
    return;
  }
  ++figures_.totals.lost_turns;
  room.meter().LoseTurn();
  // Its clients must not take the server for gone.
  if (++tenant.lost_turns % kMostOwed != 0) return;
  for (const auto& member : room.members()) {
    if (member->away || !member->connection().open()) continue;
    member->connection().link.Nudge();
    connections_.Flush(member->connection(), now);
  }
}

void Shard::Guard(HostedRoom& room, Time now, const auto& work) {
  constexpr const char* kClosedForError = "the room has closed on an error in the game";
  try {
    work();
  } catch (const std::bad_alloc&) {
    CloseRoom(room, kLacksMemory, kClosedForMemory, now);
  } catch (const std::exception& error) {
    CloseRoom(room, error.what(), kClosedForError, now);
  } catch (...) {
    CloseRoom(room, "an exception of an unknown type", kClosedForError, now);
  }
}

void Shard::CloseRoom(HostedRoom& room, const std::string& why, const char* for_players, Time now) {
  if (room.broken()) return;
  ++figures_.totals.room_errors;
  load_log_.Write(now, LogLevel::kError, "closed the room '{room}': {error}",
                  {{"room", room.name()}, {"error", why}});
  room.set_broken();
  server_.directory.Close(room.id());
  for (const auto& member : room.members())
    connections_.Close(member->connection(), GoodbyeReason::kKicked, for_players, now);
}

void Shard::Sacrifice(uint64_t room, Time now) {
  if (HostedRoom* hosted = FindRoom(room)) CloseRoom(*hosted, kLacksMemory, kClosedForMemory, now);
}

bool Shard::AwaitHelpers() {
  for (const uint64_t id : aside_) rooms_.at(id).room.Await();
  return !aside_.empty();
}

void Shard::TakeBack(Time now) {
  std::erase_if(aside_, [&](uint64_t id) {
    Tenant& tenant = rooms_.at(id);
    if (!tenant.room.ready()) return false;
    Guard(tenant.room, now, [&] { tenant.room.Return(now); });
    queue_.Push(id, tenant.tag);
    Prune(id);
    return true;
  });
}

// It stops after a slice, so that input is read and the rooms that come due get their place.
void Shard::TakeTurns(Time now) {
  lapped_at_ = stopwatch_.now();
  lapped_cpu_ = stopwatch_.cpu();
  const Time until = lapped_at_ + kSlice;
  while (!queue_.empty() && lapped_at_ < until) {
    const auto found = rooms_.find(queue_.Pop());
    if (found == rooms_.end() || found->second.room.broken()) continue;
    Tenant& tenant = found->second;
    Guard(tenant.room, now, [&] { Serve(tenant, now); });
    if (tenant.room.aside()) {
      aside_.push_back(found->first);
    } else if (tenant.owed > 0) {
      queue_.Push(found->first, tenant.tag);
    }
  }
  if (queue_.empty()) queue_.Forgive();
}

Duration Shard::Lap() {
  const Time now = stopwatch_.now();
  Duration spent = now - std::exchange(lapped_at_, now);
  if (spent > kSlice / 2) {
    const Duration cpu = stopwatch_.cpu();
    spent = std::clamp(cpu - lapped_cpu_, Duration::zero(), spent);
    lapped_cpu_ = cpu;
  } else {
    lapped_cpu_ += spent;
  }
  meter_.AddInRooms(spent);
  return spent;
}

void Shard::Serve(Tenant& tenant, Time now) {
  HostedRoom& room = tenant.room;
  const bool begins = !tenant.sending;
  Duration spent{};
  if (begins) {
    // A room that is slow by itself says nothing of the worker.
    if (tenant.room.meter().load() < LoadMeter::kRoomsClaim &&
        room.entities() <= HostedRoom::kManyEntities && lapped_at_ - tenant.due > kStepDuration)
      connections_.YieldToPlay(now);
    tenant.sending = room.TakeSteps(figures_, tenant.due, now);
    room.NoteStepping(spent = Lap());
  }
  if (tenant.sending) {
    tenant.sending = !SendSnapshots(tenant, lapped_at_ + kSlice, now);
    const Duration sending = Lap();
    room.meter().AddSending(sending);
    spent += sending;
    if (!tenant.sending) {
      if (begins) figures_.Lap(StepStats::kSend);
      room.meter().EndTurn(std::exchange(tenant.served, 0));
      ++tenant.turns;
      tenant.due = tenant.last_due - kTurnDuration * (static_cast<int>(--tenant.owed) - 1);
    }
  }
  queue_.Charge(tenant.tag, spent);
}

bool Shard::SendSnapshots(Tenant& tenant, Time until, Time now) {
  HostedRoom& room = tenant.room;
  const std::chrono::seconds grace(server_.settings.grace_seconds);
  const bool samples = (tenant.turns + room.id()) % kTurnsEachSecond == 0;
  // Reading the clock for each would cost an ordinary room a part in 300.
  const size_t stride = room.entities() > HostedRoom::kManyEntities ? 1 : 32;
  const std::span<const std::unique_ptr<Member>> members = room.unsent();
  for (size_t i = 0; i < members.size(); ++i) {
    if (i > 0 && (i & (stride - 1)) == 0 && stopwatch_.now() >= until) return false;
    // What a member points to can be asked for only once the member itself has come.
    if (i + 4 < members.size()) members[i + 4]->Warm(true);
    if (i + 2 < members.size()) members[i + 2]->WarmConnection();
    Member& member = *members[i];
    const Member::Session& session = member.session;
    ClientConnection& connection = member.connection();
    const Duration silence = connection.link.Silence(now);
    if (session.ousted)
      connections_.Close(connection, GoodbyeReason::kKicked, Replaced().words, now);
    if (silence >= grace || (!session.playing && now >= session.stream.load_deadline()))
      connections_.Close(connection, GoodbyeReason::kTimedOut, "timed out", now);
    if (const bool away = silence >= Member::kAwayAfter; away != member.away && connection.open())
      room.SetAway(member, away);
    room.SendNextSnapshot();
    if (member.away || !connection.open()) continue;
    connections_.Flush(connection, now);
    if (!session.playing) continue;
    ++tenant.served;
    if (samples) figures_.NoteRoundTrip(session.stream.pacer().delay_steps());
  }
  return true;
}

void Shard::Review(Time now) {
  next_review_ = now + kReviewPeriod;
  room_loads_.clear();
  for (HostedRoom& room : rooms()) {
    RoomMeter& meter = room.meter();
    const bool was_slowed = meter.slowed();
    meter.Review();
    room_loads_.push_back({room.id(), &meter});
    if (meter.slowed() == was_slowed) continue;
    load_log_.Write(now, was_slowed ? LogLevel::kInfo : LogLevel::kWarning,
                    was_slowed
                        ? "the room '{room}' keeps up again"
                        : "the room '{room}' cannot keep up, and is losing time: with {entities} "
                          "entities and {players} players, it needs {percent}% of a core",
                    {{"room", room.name()},
                     {"entities", room.entities()},
                     {"players", room.members().size()},
                     {"percent", std::lround(meter.load() * 100)}});
  }
  if (!rooms_.empty())
    server_.directory.Report(worker_, meter_.Review(room_loads_, now, stopwatch_.cpu()),
                             room_loads_);
  RetryClaims(now);
}

}  // namespace statecraft
