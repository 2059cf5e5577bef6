#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/core/downloads.h"
#include "client/core/draw_clocks.h"
#include "client/core/greeter.h"
#include "client/core/input_sender.h"
#include "client/core/replica.h"
#include "client/core/wire_end.h"
#include "shared/net/shapes.h"
#include "shared/script/controls.h"

namespace statecraft {

class Client;

namespace wire {
class ServerMessage;
}

struct ClientOptions {
  std::string name;
  /// Empty for any free seat.
  std::string room;
  /// Watch, with no character.
  bool spectate = false;
  /// Have each snapshot say how late the server's steps are.
  bool asks_lateness = false;
  /// If not empty, the map and art are fetched before play begins, and kept here by their hashes.
  std::filesystem::path asset_cache;
  /// Simulated, in each direction.
  LinkFaults faults;

  /// Each is optional, and is called from inside Receive or Update.
  /// Sees the server's key before anything is sent to it. To refuse it, return why.
  std::function<std::optional<std::string>(const Key&)> check_key;
  std::function<void(Client&)> on_joined;
  /// May set the controls for a frame of input. Frames count from 0 at joining.
  std::function<void(Client&, uint32_t frame)> before_frame;
  /// The replica's happenings are fresh.
  std::function<void(Client&, Time arrived)> on_snapshot;
};

/// Why a connection is over.
struct Ending {
  enum class Reason : uint8_t {
    kLeft,
    kUnreachable,
    kWrongVersion,
    kWrongKey,
    kFull,
    kRefused,
    kServerStopped,
    kTimedOut,
    kKicked,
    /// The server sent something that cannot be right.
    kBadServer,
  };

  Reason reason = Reason::kLeft;
  /// One line, for people to read.
  std::string message;
};

/// Both are plain text. A notice from the server has no name.
struct ChatLine {
  std::string name;
  std::string text;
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

/// One player's connection to a server, from the first hello to goodbye. It has no socket and no
/// clock: hand it datagrams, and call Update at least 30 times a second.
class Client {
 public:
  static constexpr std::chrono::seconds kConnectLimit{5};

  /// The sink must outlive it.
  Client(ClientOptions options, DatagramSink& sink);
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

  /// Whether it has a seat, and its assets if it asked for them.
  bool joined() const { return replica_.has_value(); }
  const std::optional<Ending>& ending() const { return ending_; }
  bool spectating() const { return options_.spectate; }
  /// The bytes that have arrived and the bytes in all, while assets are coming.
  std::optional<std::pair<size_t, size_t>> download_progress() const;

  Controls& controls() { return controls_; }
  /// These two do nothing until it has joined.
  void Say(std::string_view text);
  /// For a spectator: follow the next player, or the one before.
  void Watch(bool backward);
  std::optional<ChatLine> TakeChat();

  /// Asks for shapes() and round trips, which cost some traffic.
  void set_inspecting(bool inspecting) { inspecting_ = inspecting; }
  LinkFigures figures() const;
  /// As of the newest snapshot, if ClientOptions asked.
  std::optional<Duration> step_lateness() const { return step_lateness_; }
  WireEnd& wire() { return wire_; }

  /// These need joined().
  const Catalog& catalog() const { return *catalog_; }
  const Replica& replica() const { return *replica_; }
  /// The compressed scenery and then each image, if ClientOptions asked for them.
  const std::vector<std::string>& assets() const { return downloads_->contents(); }
  const std::string& room() const { return room_; }
  const DrawClocks& clocks() const { return clocks_; }
  /// Entity ids, or 0: the one to point a camera at, and the one that its character stands on.
  uint32_t focus() const;
  uint32_t carrier() const { return carrier_; }
  const History<std::vector<Shape>>& shapes() const { return shapes_; }
  /// How many frames of input have been made, and how many the server has applied.
  uint32_t frames() const { return inputs_.newest(); }
  uint32_t applied_frames() const { return applied_frames_; }
  /// When the frame with this index was due. Needs frames() > 0.
  Time FrameTime(uint32_t frame) const { return *playing_since_ + frame * kStepDuration; }

 private:
  struct Messages;

  void Deliver(std::span<uint8_t> datagram, Time now);
  void OnWelcome(const Greeter::Welcomed& welcome, Time now);
  void OnSealed(std::span<uint8_t> datagram, Time now);
  /// False if the message makes no sense at this point.
  bool OnMessage(wire::ServerMessage& message);
  void OnSnapshot(Bytes bytes, Time now);
  void OnGoodbye(Bytes bytes);
  void SendInput(Time now);

  ClientOptions options_;
  WireEnd wire_;
  std::unique_ptr<Greeter> greeter_;
  std::unique_ptr<Messages> messages_;
  std::optional<Connection> connection_;
  std::optional<Ending> ending_;

  std::unique_ptr<const Catalog> catalog_;
  bool seated_ = false;
  std::optional<Downloads> downloads_;
  std::optional<Replica> replica_;
  std::string room_;
  Ring<ChatLine> chat_;

  std::optional<Time> playing_since_;
  Controls controls_;
  InputSender inputs_;
  uint32_t applied_frames_ = 0;
  DrawClocks clocks_;
  uint32_t watched_ = 0;
  uint32_t carrier_ = 0;

  bool inspecting_ = false;
  Duration round_trip_{};
  std::optional<Duration> step_lateness_;
  History<std::vector<Shape>> shapes_;
};

}  // namespace statecraft
