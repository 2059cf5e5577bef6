#include "tests/support/gnats.h"

#include <string>

namespace statecraft {

TestGame Gnats(int count) {
  constexpr double kApartMetres = 0.29;
  const auto width = static_cast<size_t>(10 + count * kApartMetres);
  TestGame game{.settings = "view = 'top_down'", .rows = {"P" + std::string(width, '.')}};
  game.kinds["gnat"] =
      "body = 'ghost'\n"
      "states.a.step = [{ do = 'dash', speed = 3, toward = 'back', when = 'random < 0.2' }]";
  game.objects.reserve(count);
  for (int i = 0; i < count; ++i) {
    game.objects.push_back(R"({"type": "gnat", "y": 0.5, "x": )" +
                           std::to_string(5 + i * kApartMetres) + "}");
  }
  return game;
}

std::map<uint32_t, int> CountUpdates(Match& match, TestClient& client, int steps) {
  std::map<uint32_t, int> updates;
  client.on_snapshot = [&](Client& it) {
    for (const auto& [slot, entity] : it.replica().entities())
      updates[entity.id] += entity.told_step == it.replica().step() ? 1 : 0;
  };
  match.Run(steps);
  client.on_snapshot = nullptr;
  return updates;
}

}  // namespace statecraft
