#include "server/host/shard.h"

#include <cassert>

#include "server/host/requests.h"

namespace statecraft {

namespace {

// How many times as fast as its snapshots a client may download.
constexpr uint32_t kDownloadFactor = 25;

}  // namespace

Shard::Shard(ServerState& server, Mailboxes& mailboxes, uint8_t worker, DatagramSink& sink,
             Stopwatch stopwatch)
    : server_(server),
      mailboxes_(mailboxes),
      worker_(worker),
      sink_(sink),
      stopwatch_(std::move(stopwatch)),
      figures_(stopwatch_.now),
      connections_(server.listener_state, worker, sink, *this,
                   kDownloadFactor * server.settings.client_bytes_per_second),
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
  const bool posted = mailboxes_[worker].Post(
      [copy = std::vector(datagram.begin(), datagram.end()), route](
          Shard& shard, Time now) mutable { shard.Receive(copy, route, now); },
      kMostWaiting);
  if (!posted) connections_.counters().Count(Drop::kForwardQueue);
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
  advanced_at_ = now;
  ReadMail(now);
  scheduler_.RunDue(now, [&](uint64_t room, Time due) { OnDue(rooms_.at(room), due, now); });
  if (!aside_.empty()) TakeBack(now);
  if (!queue_.empty()) TakeTurns(now);
  if (now >= next_review_) Review(now);
  RemoveDeparted(now);
  connections_.Advance(now);
  if (connections_.has_departures()) RemoveDeparted(now);
  meter_.AddBusy(std::max(stopwatch_.now() - now, Duration::zero()));
}

Time Shard::NextDue() const {
  if (!queue_.empty()) return advanced_at_;
  return std::min({connections_.NextDue(), scheduler_.NextDue(connections_.hurry_until()),
                   aside_.empty() ? Time::max() : advanced_at_ + kSlice / 2,
                   hopefuls_.empty() ? Time::max() : next_review_});
}

HostedRoom* Shard::FindRoom(uint64_t id) {
  const auto found = rooms_.find(id);
  return found != rooms_.end() ? &found->second.room : nullptr;
}

void Shard::Stop(Time now) {
  ReadMail(now);
  connections_.CloseAll(
      now, server_.fleet != nullptr ? server_.fleet->Others() : std::vector<ServerContact>());
  AwaitHelpers();
  TakeBack(now);
  RemoveDeparted(now);
}

size_t Shard::DropEach(const std::function<Verdict(const Member&)>& check, Time now) {
  size_t dropped = 0;
  for (const HostedRoom& room : rooms()) {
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
