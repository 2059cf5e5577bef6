// Whatever a server can send to a client: manifests, art, snapshots and messages.
#include "client/core/scene.h"
#include "client/replica/scenery.h"
#include "client/session/tracing.h"
#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "tests/fuzz/pieces.h"
#include "tests/support/match.h"
#include "tests/support/served.h"

namespace statecraft {
namespace {

// What a real server would send, to be damaged.
struct Sound : Served {
  Sound() : Served("shared/games/platformer") {
    Simulation room(game_version.game, 1);
    Feed feed(room);
    SnapshotWriter writer;
    Viewpoint viewpoint;
    room.seats().Add("Ada");
    while (snapshots.size() < 64) {
      room.SetInput(0, {.pressed = 3, .stick_x = 127}, 0);
      room.Step();
      feed.Capture();
      if (room.step() % kStepsPerSnapshot != 0) continue;
      const Entity& own = *room.Find(room.player(0).character);
      const Words words = writer.Write(feed, {own.body.feet, own.slot}, viewpoint);
      viewpoint.Acknowledge(room.step());
      wire::Snapshot snapshot;
      snapshot.set_step(room.step());
      snapshot.mutable_records()->Add(words.begin(), words.end());
      snapshots.push_back(snapshot.SerializeAsString());
    }
  }

  std::vector<std::string> snapshots;
};

void TryScenery(const Sound& sound, const std::string& plain) {
  std::vector<std::string> assets = sound.assets;
  assets[0] = Packed(plain, 0);
  try {
    DecodeScenery(sound.catalog, assets);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): refusing is right
  }
}

void Try(Bytes input) {
  static const Sound sound;
  static const KeyPair keys = KeyPair::Generate();
  Pieces pieces(input);
  if (pieces.Byte() % 8 == 7)
    return TryScenery(sound, pieces.Damage(sound.scenery) + std::string(pieces.Text()));

  Time now = Time() + std::chrono::hours(1);
  Outbox up;
  Outbox down;
  EventQueue events;
  Client client({.on_snapshot =
                     [&](Client& it, Time /*arrived*/) {
                       TraceOf(it.catalog(), it.replica());
                       events.Collect(it);
                     }},
                up);
  client.set_inspecting(true);
  client.Update(now);
  wire::Hello hello;
  static_cast<void>(Parse(Bytes(up.sent[0].second).subspan(kAddressedBytes), hello));
  const NoiseReply reply = *NoiseRespond(kNoisePrologue, keys, keys, hello.noise(), "");
  down.Send({}, WriteClear(PacketType::kWelcome, {}, reply.message, down.Buffer()));
  Connection server = Connection::ToClient(reply.handshake, {}, now);
  const auto say = [&](const std::string& message) {
    if (!message.empty()) server.SendReliably(std::make_shared<const std::string>(message));
  };
  wire::ServerMessage joined;
  joined.mutable_joined()->set_grace_seconds(60);
  server.SendReliably(joined);
  say(pieces.Damage(*sound.game_version.packages[0]->manifest));

  std::vector<EntityPose> poses;
  size_t snapshots = 0;
  for (int turns = 0; turns < 64 && (turns < 2 || !pieces.done()); ++turns) {
    server.Flush(now, down);
    for (auto& [route, datagram] : std::exchange(down.sent, {})) client.Receive(datagram, now);
    client.Update(now += kStepDuration * 2);
    for (auto& [route, datagram] : std::exchange(up.sent, {})) server.Receive(datagram, now);
    SampleScene(client, poses);
    for (const EntityPose& pose : poses) {
      for (size_t i = 0; i < pose.entity->layers.size(); ++i) LayerAt(*pose.entity, i, pose.step);
      for (size_t i = 0; i < pose.entity->values.size(); ++i)
        ShownValue(*pose.entity, i, pose.step);
    }
    while (events.Next(client)) continue;

    const uint8_t choice = pieces.Byte() % 16;
    wire::Path any;
    if (choice == 15) {
      say(std::string(pieces.Text()));
    } else if (choice >= 11) {
      if (Parse(AsBytes(pieces.Text()), any))
        server.Send(static_cast<PacketType>(choice - 7), any, down);
    } else if (Parse(AsBytes(pieces.Damage(sound.snapshots[snapshots++])), any)) {
      server.Send(PacketType::kPlay, any, down);
    }
  }
}

}  // namespace
}  // namespace statecraft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  statecraft::Try({data, size});
  return 0;
}
