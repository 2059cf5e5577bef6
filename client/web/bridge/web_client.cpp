#include "client/web/bridge/web_client.h"

#include "client/web/bridge/describe.h"
#include "shared/base/text.h"

namespace statecraft {

WebClient::WebClient(const Js& options, const Js& host)
    : host_(host), keys_(options["keys"]), client_(OptionsFrom(options), host_, &host_) {}

ClientOptions WebClient::OptionsFrom(const Js& options) {
  const auto text = [&](const char* name) { return options[name].as<std::string>(); };
  const auto flag = [&](const char* name) { return options[name].isTrue(); };
  return {
      .name = text("name"),
      .room = text("room"),
      .make_private = flag("makePrivate"),
      .invite = text("invite"),
      .spectate = flag("spectate"),
      .lists_rooms = flag("listsRooms"),
      .wants_roster = true,
      .password = text("password"),
      .token = text("token"),
      .player_key = KeyFromHex(text("playerKey")),
      .server_key = KeyFromHex(text("serverKey")),
      .asset_cache = flag("art") ? "page" : "",
      .check_key = [this](const Key& key) { return host_.CheckKey(key); },
      .on_snapshot = [this](const Client& client, Time /*arrived*/) { events_.Collect(client); },
      .wants_sounds = flag("art"),
      .predicts = flag("predict")};
}

void WebClient::Receive(std::string message, double now) {
  client_.Receive({reinterpret_cast<uint8_t*>(message.data()), message.size()}, TimeOf(now));
  FollowScene();
}

void WebClient::Update(double now) {
  if (view_) input_->Update(view_->camera(), view_->focus_place(), client_.controls());
  client_.Update(TimeOf(now));
  FollowScene();
}

void WebClient::FollowScene() {
  drawn_ = false;
  if (view_ && !view_->outdated()) return;
  view_.reset();
  if (!client_.joined() || client_.ending() || client_.assets().empty()) return;
  try {
    view_.emplace(client_);
  } catch (const std::runtime_error& error) {
    return client_.Quit(Ending::Reason::kBadServer, error.what());
  }
  InputMap::Renew(input_, client_.catalog(), client_.controls(),
                  [this](const std::string& name) { return keys_.call<bool>("has", Fold(name)); });
}

Js WebClient::Status() const {
  const auto progress = client_.download_progress();
  return ObjectOf(
      {{"scene", client_.joined() ? client_.scene() : 0},
       {"reconnecting", client_.reconnecting()},
       {"spectating", client_.spectating()},
       {"download", progress ? ObjectOf({{"bytes", progress->first}, {"total", progress->second}})
                             : Js::undefined()},
       {"ending", client_.ending() ? Describe(*client_.ending()) : Js::undefined()}});
}

Js WebClient::Scene() const {
  if (!client_.joined()) return Js::undefined();
  const auto help = [](const auto& it) {
    return ObjectOf({{"action", it.first}, {"key", it.second}});
  };
  return ObjectOf({{"catalog", Describe(client_.catalog())},
                   {"scenery", view_ ? Describe(view_->scenery()) : Js::undefined()},
                   {"help", view_ ? ArrayOf(input_->help(), help) : Js::array()},
                   {"room", client_.room()},
                   {"invite", client_.invite()},
                   {"playerId", client_.player_id()}});
}

Js WebClient::Asset(size_t index) const {
  return view_ && index < client_.assets().size() ? ViewOf(AsBytes(client_.assets()[index]))
                                                  : Js::undefined();
}

Js WebClient::TakeEvents() {
  std::vector<SceneEvent> due;
  while (const std::optional<SceneEvent> event =
             client_.joined() ? events_.Next(client_) : std::nullopt)
    due.push_back(*event);
  return ArrayOf(due, [this](const SceneEvent& it) { return Describe(it, client_.replica()); });
}

Js WebClient::Entities() {
  if (!client_.joined()) return Js::undefined();
  SampleScene(client_, poses_);
  return packer_.Pack(client_.catalog(), poses_);
}

Js WebClient::Room() {
  const std::optional<EntityPose> room = client_.joined() ? SampleRoom(client_) : std::nullopt;
  return room ? packer_.Pack(client_.catalog(), {&*room, 1}) : Js::undefined();
}

Js WebClient::Draw(float width, float height, float density, const Js& overlay, double now) {
  const bool has_area = width >= 1 && height >= 1 && density > 0;
  if (!view_ || !has_area) return Js::undefined();
  const OverlayParts parts{overlay["states"].isTrue(), overlay["ranges"].isTrue(),
                           overlay["bodies"].isTrue()};
  const DrawList& list = view_->Compose({width, height}, TimeOf(now), parts, density);
  drawn_ = true;
  return packer_.Pack(list, view_->camera());
}

Js WebClient::ReadPanels() {
  return drawn_ ? Describe(panels_.Read(client_, *view_)) : Js::undefined();
}

Js WebClient::Graphs(double now) {
  graphs_.Sample(client_.figures(), TimeOf(now));
  return Describe(graphs_);
}

}  // namespace statecraft
