#pragma once

#include <optional>

#include "client/display/input_map.h"
#include "client/display/link_graphs.h"
#include "client/display/panels.h"
#include "client/web/bridge/packer.h"
#include "client/web/bridge/page_host.h"

namespace statecraft {

/// A Client, with its view and its key bindings, as a page calls it. native.ts says what each call
/// does. Those that need a scene give undefined, or do nothing, without one.
class WebClient {
 public:
  WebClient(const Js& options, const Js& host);

  Client& client() { return client_; }
  /// Null without a scene.
  InputMap* input() { return view_ ? &*input_ : nullptr; }

  void Receive(std::string message, double now);
  void Update(double now);
  Js Status() const;
  Js Scene() const;
  Js Asset(size_t index) const;
  Js TakeEvents();
  Js Entities();
  Js Room();
  Js Draw(float width, float height, float density, const Js& overlay, double now);
  Js ReadPanels();
  Js Graphs(double now);

 private:
  ClientOptions OptionsFrom(const Js& options);
  void FollowScene();

  PageHost host_;
  Js keys_;
  Client client_;
  EventQueue events_;
  std::optional<View> view_;
  std::optional<InputMap> input_;
  /// Whether the view's poses are from after the last message.
  bool drawn_ = false;
  PanelReader panels_;
  LinkGraphs graphs_;
  std::vector<EntityPose> poses_;
  Packer packer_;
};

}  // namespace statecraft
