#include "server/stream/snapshot_stream.h"

#include <cassert>
#include <utility>

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "server/stream/server_messages.h"

namespace statecraft {

void SnapshotStream::SendManifest(std::shared_ptr<const MapPackage> package, Time now) {
  constexpr std::chrono::minutes kLongestLoad{10};
  assert(loaded_ || !package_);
  if (package_) ++epoch_;
  package_ = std::move(package);
  loaded_ = false;
  load_deadline_ = now + kLongestLoad;
  downloaded_.clear();
  viewpoint_ = {};
  own_view_ = {};
  contents_ = {};
  window_ = {};
  connection_->link.SendReliably(package_->manifest);
}

Verdict SnapshotStream::Download(const wire::Download& request, AddressBook& addresses, Time now) {
  if (!request.assets().empty() && epoch_ == 0 &&
      !addresses.MayDownload(connection_->address(), now))
    return Deny(Denial::kDownloads, "too many downloads from this address; wait a little");
  const std::vector<SharedMessage>& assets = package_->assets;
  downloaded_.resize(assets.size());
  for (const uint32_t index : request.assets()) {
    if (index >= assets.size() || downloaded_[index]) return std::unexpected(OutOfTurn());
    downloaded_[index] = true;
    connection_->link.SendReliably(assets[index]);
  }
  return {};
}

void SnapshotStream::Acknowledge(const wire::Input& input) {
  if (!std::exchange(wants_shapes_, input.wants_shapes()) && wants_shapes_ && !may_see_shapes_)
    Notify("this server does not show its debug overlay");
  wants_lateness_ = input.wants_lateness();
  if (input.epoch() != epoch_) return;
  loaded_ = true;
  const uint32_t known = viewpoint_.acknowledged_step;
  viewpoint_.Acknowledge(input.snapshot_step());
  if (viewpoint_.acknowledged_step == known) return;
  const uint32_t age = viewpoint_.written_step - input.snapshot_step();
  pacer_.OnAcknowledged(age, input.loss_percent());
  if (connection_->link.route().stream != 0) window_.OnAcknowledged(age);
}

void SnapshotStream::SendIfRoom(const SharedMessage& message) {
  if (backlog() >= kLongestBacklog) return counters_->Count(Denial::kBacklog);
  connection_->link.SendReliably(message);
}

void SnapshotStream::SendContents(const Room& room, const Entity* own) {
  constexpr size_t kBusyBacklog = 8;
  // Looking at all that is in view takes longer, so it is done in one turn of four.
  const bool with_others =
      room.game().publishes_contents && room.step() / kStepsPerSnapshot % 4 == 0;
  if (backlog() > kBusyBacklog) return;
  if (const SharedMessage news = contents_.Update(room, own, with_others ? &viewpoint_ : nullptr))
    connection_->link.SendReliably(news);
}

void SnapshotStream::Notify(std::string_view text) { SendIfRoom(ChatMessage("", text)); }

void SnapshotStream::AnswerCommand(std::string_view command, std::string_view refusal) {
  if (!refusal.empty()) counters_->Count(Denial::kCommand);
  SendIfRoom(AnswerMessage(command, refusal));
}

}  // namespace statecraft
