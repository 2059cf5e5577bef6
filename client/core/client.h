#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/core/draw_clocks.h"
#include "client/core/input_sender.h"
#include "client/core/replica.h"
#include "shared/net/connection.h"
#include "shared/script/controls.h"

namespace statecraft {

class Client;

struct ClientOptions {
  std::string name;
  /// Empty for any free seat.
  std::string room;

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
    /// The server sent something that cannot be right.
    kBadServer,
  };

  Reason reason = Reason::kLeft;
  /// One line, for people to read.
  std::string message;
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
  void Leave();

  bool joined() const { return replica_.has_value(); }
  const std::optional<Ending>& ending() const { return ending_; }
  Controls& controls() { return controls_; }

  /// These need joined().
  const Catalog& catalog() const { return *catalog_; }
  const Replica& replica() const { return *replica_; }
  const std::string& room() const { return room_; }
  const DrawClocks& clocks() const { return clocks_; }
  /// How many frames of input have been made, and how many the server has applied.
  uint32_t frames() const { return inputs_.newest(); }
  uint32_t applied_frames() const { return applied_frames_; }
  /// When the frame with this index was due. Needs frames() > 0.
  Time FrameTime(uint32_t frame) const { return *playing_since_ + frame * kStepDuration; }

 private:
  struct Greeting;
  struct Messages;

  void SendHello(Time now);
  void OnChallenge(Bytes body, Time now);
  void OnWelcome(Bytes body, Time now);
  void OnSealed(std::span<uint8_t> datagram, Time now);
  void OnMessage(const std::string& bytes);
  void OnSnapshot(Bytes bytes, Time now);
  void OnGoodbye(Bytes bytes);
  void SendInput(Time now);
  /// Ends the connection from this side.
  void Quit(Ending::Reason reason, std::string message);

  ClientOptions options_;
  DatagramSink& sink_;
  std::unique_ptr<Greeting> greeting_;
  std::unique_ptr<Messages> messages_;
  std::optional<Connection> connection_;
  std::optional<Ending> ending_;

  std::unique_ptr<const Catalog> catalog_;
  std::optional<Replica> replica_;
  std::string room_;
  std::optional<Time> playing_since_;
  Controls controls_;
  InputSender inputs_;
  uint32_t applied_frames_ = 0;
  DrawClocks clocks_;
};

}  // namespace statecraft
