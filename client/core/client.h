#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/core/asset_store.h"
#include "client/core/bulletin.h"
#include "client/core/ending.h"
#include "client/replica/draw_clocks.h"
#include "client/replica/prediction_figures.h"
#include "client/replica/replica.h"
#include "shared/protocol/controls.h"
#include "shared/protocol/shapes.h"
#include "shared/transport/datagram_sink.h"
#include "shared/transport/link.h"

namespace statecraft {

class Client;

struct ClientOptions {
  std::string name;
  /// Empty for any free seat.
  std::string room;
  /// In place of `room`: make a private room, or join the one with this code.
  bool make_private = false;
  std::string invite;
  /// Watch, with no character.
  bool spectate = false;
  /// Take no seat: get Bulletin::rooms(), and leave.
  bool lists_rooms = false;
  /// Keep Bulletin::roster() up to date.
  bool wants_roster = false;
  /// Have each snapshot say how late the server's steps are.
  bool asks_lateness = false;

  /// Whichever the server asks for. Neither is sent until the server's key has been accepted.
  std::string password;
  std::string token;
  /// The secret by which a server without tokens knows the player again; see Profile. With none,
  /// each client is a new player.
  std::optional<Key> player_key;
  /// The key that the server must have. It takes the place of `check_key`.
  std::optional<Key> server_key;

  /// If not empty, the map and art are fetched before play begins, and kept under this name in the
  /// client's AssetStore. For a UdpClient it is a folder.
  std::filesystem::path asset_cache;
  /// Simulated, in each direction.
  LinkFaults faults;

  /// Each is optional, and is called from inside Receive or Update.

  /// Sees the server's key before anything is sent to it. To refuse it, return why.
  std::function<std::optional<std::string>(const Key&)> check_key;
  /// A scene has begun: on joining, and again each time that Client::scene() changes.
  std::function<void(Client&)> on_scene;
  /// May set the controls for a frame of input. Frames count from 0 at joining.
  std::function<void(Client&, uint32_t frame)> before_frame;
  /// The replica's happenings are fresh.
  std::function<void(Client&, Time arrived)> on_snapshot;

  /// Fetch the sounds too, with the map and art.
  bool wants_sounds = false;
  /// Run the own character ahead of the server, in a game that asks for that.
  bool predicts = true;
};

/// Totals since connecting, but for the round trip.
struct LinkFigures {
  /// The latest; measured only while inspecting.
  Duration round_trip{};
  /// UDP payloads.
  uint64_t bytes_down = 0;
  uint64_t bytes_up = 0;
  /// Of the server's packets.
  uint64_t arrived = 0;
  uint64_t sent = 0;
};

/// Where a recording that is being shown has got to.
struct Playhead {
  /// 0 while paused.
  float speed = 1;
  uint32_t last_step = 0;
};

/// One player's part in a game, from the first hello to goodbye. It has no socket and no clock:
/// hand it datagrams, and call Update at least 30 times a second.
class Client {
 public:
  /// Both must outlive it. With no store, assets are fetched on every visit.
  Client(ClientOptions options, DatagramSink& sink, AssetStore* store = nullptr);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Any bytes are safe. Decrypts them in place.
  void Receive(std::span<uint8_t> datagram, Time now);
  /// Takes the frames of input that are due, sends what is due, and moves the drawing clocks on.
  void Update(Time now);
  /// Says goodbye, if it is connected.
  void Leave() { Quit(Ending::Reason::kLeft, "left"); }
  /// Ends the connection from this side, unless it is over already.
  void Quit(Ending::Reason reason, std::string message);

  /// Whether it has had a seat, and its assets if it asked for them.
  bool joined() const;
  /// Counts the scenes so far. A new one begins with a change of map, a reload or a new connection,
  /// and replaces the catalog, the replica and the assets, with all that points into them.
  uint32_t scene() const;
  /// The server has fallen silent. The last picture stays, while the client tries to get back.
  bool reconnecting() const;
  const std::optional<Ending>& ending() const;
  bool spectating() const;
  /// The bytes that have arrived and the bytes in all, while assets are coming.
  std::optional<std::pair<size_t, size_t>> download_progress() const;

  Controls& controls();
  /// These two do nothing without a seat.
  void Say(std::string_view text);
  /// For a spectator: follow the next player, or the one before.
  void Watch(bool backward);
  /// Sends one of the catalog's commands. Each gets one answer in the bulletin.
  void Command(std::string_view name, std::string_view argument = {});
  /// Chat, answers, messages, shared text and tables, the roster, the list of rooms and saves.
  Bulletin& bulletin();
  const Bulletin& bulletin() const;

  /// Asks for shapes() and round trips, which cost some traffic.
  void set_inspecting(bool inspecting);
  LinkFigures figures() const;
  /// As of the newest snapshot, if ClientOptions asked.
  std::optional<Duration> step_lateness() const;
  /// Simulated, in each direction.
  LinkFaults faults() const;
  void set_faults(const LinkFaults& faults);

  /// These need joined().
  const Catalog& catalog() const;
  const Replica& replica() const;
  /// The compressed scenery, each image and then each sound, as far as ClientOptions asked for
  /// them.
  const std::vector<std::string>& assets() const;
  const std::string& room() const;
  /// Of a private room.
  const std::string& invite() const;
  const std::string& player_id() const;
  const DrawClocks& clocks() const;
  PredictionFigures prediction() const;
  /// Entity ids, or 0: the one to point a camera at, and the one that its character stands on.
  uint32_t focus() const;
  uint32_t carrier() const;
  const History<std::vector<Shape>>& shapes() const;
  /// Nothing unless the server is showing a recording.
  const std::optional<Playhead>& playhead() const;

  /// How many frames of input have been made, and how many the server has applied.
  uint32_t frames() const;
  uint32_t applied_frames() const;
  /// When the frame with this index was due. Needs frames() > 0.
  Time FrameTime(uint32_t frame) const;

  /// For the rest of this module.
  struct State;
  const State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace statecraft
