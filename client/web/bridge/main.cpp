// The module's one class. native.ts declares it for TypeScript.
#include <emscripten/bind.h>

#include "client/web/bridge/describe.h"
#include "client/web/bridge/web_client.h"

namespace statecraft {

namespace {

template <typename Item>
Js DescribeAll(const std::vector<Item>& items) {
  return ArrayOf(items, [](const Item& it) { return Describe(it); });
}

Js TakeChat(WebClient& it) {
  const std::optional<ChatLine> line = it.client().bulletin().TakeChat();
  return line ? Describe(*line) : Js::undefined();
}

Js TakeAnswer(WebClient& it) {
  const std::optional<CommandAnswer> answer = it.client().bulletin().TakeAnswer();
  return answer ? ObjectOf({{"command", answer->command}, {"refusal", answer->refusal}})
                : Js::undefined();
}

// Values go as JSON, which the page parses far sooner than they could be built from here.
Js TakeMessage(WebClient& it) {
  const std::optional<ScriptMessage> message = it.client().bulletin().TakeMessage();
  return message ? ObjectOf({{"name", message->name}, {"json", ToJson(message->value)}})
                 : Js::undefined();
}

std::string JsonOf(const NamedValues& values) {
  return ToJson(Value::Table({values.begin(), values.end()}));
}

Js Rooms(WebClient& it) {
  const std::optional<std::vector<ListedRoom>>& rooms = it.client().bulletin().rooms();
  return rooms ? DescribeAll(*rooms) : Js::undefined();
}

Js Saved(WebClient& it) {
  return ArrayOf(it.client().bulletin().saved(), [](const auto& pair) {
    return ArrayOf(std::array{Js(pair.first), Js(pair.second)});
  });
}

Js PlayheadOf(WebClient& it) {
  const Client& client = it.client();
  if (!client.joined() || !client.playhead()) return Js::undefined();
  return ObjectOf({{"seconds", client.clocks().others() / kStepsPerSecond},
                   {"length", static_cast<double>(client.playhead()->last_step) / kStepsPerSecond},
                   {"speed", client.playhead()->speed}});
}

void SetFaults(WebClient& it, double latency_ms, double jitter_ms, double loss) {
  LinkFaults faults;
  faults.latency = LinkFaults::OneWay(latency_ms);
  faults.jitter = LinkFaults::OneWay(jitter_ms);
  faults.loss = loss;
  it.client().set_faults(faults);
}

}  // namespace

EMSCRIPTEN_BINDINGS(statecraft) {
  using Text = const std::string&;
  emscripten::class_<WebClient>("Client")
      .constructor<const Js&, const Js&>()
      .function("receive", &WebClient::Receive)
      .function("update", &WebClient::Update)
      .function("status", &WebClient::Status)
      .function("scene", &WebClient::Scene)
      .function("asset", &WebClient::Asset)
      .function("takeEvents", &WebClient::TakeEvents)
      .function("entities", &WebClient::Entities)
      .function("room", &WebClient::Room)
      .function("draw", &WebClient::Draw)
      .function("panels", &WebClient::ReadPanels)
      .function("graphs", &WebClient::Graphs)
      .function("takeChat", TakeChat)
      .function("takeAnswer", TakeAnswer)
      .function("takeMessage", TakeMessage)
      .function(
          "contents",
          +[](WebClient& it, uint32_t entity) {
            return JsonOf(it.client().bulletin().ContentsOf(entity));
          })
      .function(
          "savedContents",
          +[](WebClient& it) { return JsonOf(it.client().bulletin().saved_contents()); })
      .function("rooms", Rooms)
      .function("saved", Saved)
      .function("playhead", PlayheadOf)
      .function("setFaults", SetFaults)
      .function(
          "roster", +[](WebClient& it) { return DescribeAll(it.client().bulletin().roster()); })
      .function(
          "focus", +[](WebClient& it) { return it.client().joined() ? it.client().focus() : 0; })
      .function(
          "leave", +[](WebClient& it) { it.client().Leave(); })
      .function(
          "say", +[](WebClient& it, Text text) { it.client().Say(text); })
      .function(
          "watch", +[](WebClient& it, bool backward) { it.client().Watch(backward); })
      .function(
          "command",
          +[](WebClient& it, Text name, Text argument) { it.client().Command(name, argument); })
      .function(
          "setInspecting", +[](WebClient& it, bool on) { it.client().set_inspecting(on); })
      .function(
          "setStick",
          +[](WebClient& it, float x, float y) { it.client().controls().SetStick({x, y}); })
      .function(
          "setAim", +[](WebClient& it, float x, float y) { it.client().controls().SetAim({x, y}); })
      .function(
          "setButton", +[](WebClient& it, size_t button,
                           bool down) { it.client().controls().SetButton(button, down); })
      .function(
          "click", +[](WebClient& it, float x, float y) { it.client().controls().Click({x, y}); })
      .function(
          "setKey",
          +[](WebClient& it, Text name, bool down) {
            return it.input() != nullptr && it.input()->SetKey(name, down, it.client().controls());
          })
      .function(
          "setPointer",
          +[](WebClient& it, float x, float y, bool pressing) {
            if (InputMap* input = it.input()) input->SetPointer({x, y}, pressing);
          })
      .function(
          "setPadStick",
          +[](WebClient& it, float x, float y) {
            if (InputMap* input = it.input()) input->SetStick({x, y}, it.client().controls());
          })
      .function(
          "setAimStick",
          +[](WebClient& it, float x, float y) {
            if (InputMap* input = it.input()) input->SetAimStick({x, y}, it.client().controls());
          })
      .function(
          "releaseKeys", +[](WebClient& it) {
            if (InputMap* input = it.input()) input->ReleaseAll(it.client().controls());
          });
}

}  // namespace statecraft
