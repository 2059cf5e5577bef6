#include "server/stream/snapshot_sender.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "proto/play.pb.h"
#include "server/replication/shapes.h"

namespace statecraft {

SnapshotSender::SnapshotSender(DatagramSink& sink)
    : sink_(sink), message_(std::make_unique<wire::Snapshot>()) {}

SnapshotSender::~SnapshotSender() = default;

void SnapshotSender::Send(SnapshotStream& stream, const Recipient& to, Simulation& room, Feed& feed,
                          Duration lateness) {
  const auto& [character, plays, away, applied_frame, timing] = to;
  assert(!plays || character != nullptr);
  SnapshotWriter::Eye eye{character != nullptr ? character->body.feet : room.map().starts[0].feet};
  if (plays) eye.own_slot = character->slot;
  // Somebody with nobody to follow has the sight of a team, too: the first.
  if (room.game().fog) eye.team = character != nullptr ? character->team : 0;
  const size_t budget = away ? 0 : stream.NextBudget();
  const uint32_t acknowledged = stream.viewpoint().acknowledged_step;
  const bool predicts = timing && plays && budget > 0;
  const Words own =
      predicts ? own_writer_.Write(room.At(character->slot), acknowledged, stream.own_view())
               : Words();
  // With the three fields' own bytes.
  const size_t own_bytes = predicts ? WireBytes(own) + 12 : 0;
  const Words records =
      writer_.Write(feed, eye, stream.viewpoint(),
                    budget > own_bytes ? budget - own_bytes : std::min<size_t>(budget, 1));
  if (budget == 0) return;

  wire::Snapshot& message = *message_;
  message.Clear();
  message.set_epoch(stream.epoch());
  message.set_step(room.step());
  message.set_applied_frame(applied_frame);
  message.mutable_records()->Add(records.begin(), records.end());
  if (predicts && own_bytes + WireBytes(records) <= SnapshotWriter::kBudgetBytes) {
    message.set_lead(kNoLead + std::clamp(timing->lead, 1 - kNoLead, kNoLead - 1));
    message.set_overdue(timing->overdue);
    message.mutable_own_state()->Add(own.begin(), own.end());
  } else {
    stream.own_view().Postpone(acknowledged, room.step());
  }
  if (plays && character->near_obstacles) message.set_carrier(character->carrier.id);
  if (!plays && character != nullptr) message.set_focus(character->id);
  if (stream.wants_lateness())
    message.set_lateness(
        std::clamp<int64_t>(lateness / std::chrono::microseconds(1), 0, UINT32_MAX));
  if (stream.wants_shapes()) AddShapes(stream.viewpoint(), room, eye.feet);
  stream.pacer().OnSent(stream.connection().link.Send(PacketType::kPlay, message, sink_));
}

void SnapshotSender::AddShapes(const Viewpoint& viewpoint, Simulation& room, Vec2 eye) {
  size_t room_bytes = writer_.spare_bytes();
  for (const Shape& shape : ShapesOf(room, viewpoint.in_view, eye)) {
    std::array<int32_t, Shape::kWords> words = {static_cast<int32_t>(shape.type),
                                                static_cast<int32_t>(shape.entity)};
    std::ranges::transform(shape.numbers, words.begin() + 2, [](float metres) {
      return static_cast<int32_t>(std::lround(metres * Shape::kUnitsPerMetre));
    });
    WordWriter sized;
    for (const int32_t word : words) sized.PutSigned(word);
    if (sized.wire_bytes() > room_bytes) return;
    room_bytes -= sized.wire_bytes();
    message_->mutable_shapes()->Add(words.begin(), words.end());
  }
}

}  // namespace statecraft
