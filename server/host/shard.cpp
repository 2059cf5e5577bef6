#include "server/host/shard.h"

#include <cassert>

#include "server/host/requests.h"

namespace statecraft {

Shard::Shard(ServerState& server, Mailboxes& mailboxes, uint8_t worker, DatagramSink& sink,
             std::function<Time()> stopwatch)
    : server_(server),
      mailboxes_(mailboxes),
      worker_(worker),
      sink_(sink),
      figures_(std::move(stopwatch)),
      connections_(server.listener_state, worker, sink, *this),
      sender_(sink) {}

Shard::~Shard() = default;

Shard::Attachment& Shard::AttachmentOf(uint32_t id) {
  assert(ConnectionIds::WorkerOf(id) == worker_ &&
         ConnectionIds::IndexOf(id) < attachments_.size());
  return attachments_[ConnectionIds::IndexOf(id)];
}

void Shard::Expect(Bytes datagram) const {
  if (datagram.size() < kAddressedBytes) return;
  connections_.Expect(datagram);
  const uint32_t index = ConnectionIds::IndexOf(ReadId(datagram));
  if (index < attachments_.size() && attachments_[index].member != nullptr)
    attachments_[index].member->Warm(true);
}

void Shard::Receive(std::span<uint8_t> datagram, const Route& route, Time now) {
  connections_.Receive(datagram, route, now);
  if (connections_.has_departures()) RemoveDeparted(now);
}

void Shard::OnInput(ClientConnection& connection, const wire::Input& input, Time now) {
  const auto [room, member] = AttachmentOf(connection.id);
  if (!room->TakeInput(*member, input, now)) connections_.counters().Count(Drop::kMalformed);
}

void Shard::OnMessage(ClientConnection& connection, const wire::ClientMessage& message, Time now) {
  const auto [room, member] = AttachmentOf(connection.id);
  const Verdict verdict =
      AnswerRequest(message, *member, *room, server_.listener_state.admission.addresses(),
                    connections_.counters(), now);
  if (!verdict) connections_.Refuse(connection, verdict.error(), now);
}

void Shard::OnNewNetwork(ClientConnection& connection) {
  AttachmentOf(connection.id).member->session.stream.pacer().Restart();
}

void Shard::Forward(uint8_t worker, Bytes datagram, const Route& route) {
  // Past this they are dropped, as a socket would drop them.
  constexpr size_t kMostWaiting = 8192;
  mailboxes_[worker].Post([copy = std::vector(datagram.begin(), datagram.end()), route](
                              Shard& shard, Time now) mutable { shard.Receive(copy, route, now); },
                          kMostWaiting);
}

void Shard::ReturnId(uint32_t id) {
  mailboxes_[ConnectionIds::WorkerOf(id)].Post(
      [id](Shard& shard, Time /*now*/) { shard.connections_.EndForwarding(id); });
}

void Shard::ReadMail(Time now) {
  for (Task& task : mailboxes_[worker_].Take()) {
    task(*this, now);
    RemoveDeparted(now);
  }
}

void Shard::Advance(Time now) {
  ReadMail(now);
  scheduler_.RunDue(now, [&](uint64_t room, Time due) { TakeTurn(rooms_.at(room), due, now); });
  RemoveDeparted(now);
  connections_.Advance(now);
}

void Shard::TakeTurn(HostedRoom& room, Time due, Time now) {
  if (room.broken()) return;
  std::string error = "an exception of an unknown type";
  try {
    room.TakeSteps(figures_, due, now);
    SendSnapshots(room, now);
    return figures_.Lap(StepStats::kSend);
  } catch (const std::exception& thrown) {
    error = thrown.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): it is dealt with below
  }
  ++figures_.totals.room_errors;
  connections_.log().Write(now, LogLevel::kError, "closed the room '{room}': {error}",
                           {{"room", room.name()}, {"error", error}});
  room.set_broken();
  server_.directory.Close(room.id());
  for (const auto& member : room.members())
    connections_.Close(member->connection(), GoodbyeReason::kKicked,
                       "the room has closed on an error in the game", now);
}

void Shard::SendSnapshots(HostedRoom& room, Time now) {
  const std::chrono::seconds grace(server_.settings.grace_seconds);
  const std::span<const std::unique_ptr<Member>> members = room.members();
  for (size_t i = 0; i < members.size(); ++i) {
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
    if (!connection.open()) continue;
    if (const bool away = silence >= Member::kAwayAfter; away != member.away)
      room.SetAway(member, away);
    room.SendSnapshot(member);
    if (!member.away) connections_.Flush(connection, now);
  }
}

Time Shard::NextDue() const {
  return std::min(connections_.NextDue(), scheduler_.NextDue(connections_.hurry_until()));
}

void Shard::Stop(Time now) {
  ReadMail(now);
  connections_.CloseAll(
      now, server_.fleet != nullptr ? server_.fleet->Others() : std::vector<ServerContact>());
  RemoveDeparted(now);
}

size_t Shard::DropEach(const std::function<Verdict(const Member&)>& check, Time now) {
  size_t dropped = 0;
  for (const auto& [id, room] : rooms_) {
    for (const auto& member : room.members()) {
      const Verdict verdict = check(*member);
      if (verdict) continue;
      connections_.Refuse(member->connection(), verdict.error(), now);
      ++dropped;
    }
  }
  return dropped;
}

}  // namespace statecraft
