#include <gmock/gmock.h>

#include <csignal>
#include <cstring>
#include <span>

#include "client/bindings/statecraft.h"
#include "tests/support/eventually.h"
#include "tests/support/process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

// False if the connection ends first.
bool PollUntil(sc_client* client, const std::function<bool()>& done) {
  bool over = false;
  Eventually("the server", [&] {
    over = sc_poll(client) > SC_PLAYING;
    return over || done();
  });
  return !over;
}

TEST(CApi, TheOwnCharacterMovesBeforeTheServerHasHeardOfIt) {
  const TempFolder home;
  const ServerProcess server({"--threads", "1"}, home);
  const std::string address = server.address();
  for (const int32_t declines : {0, 1}) {
    const sc_options options{.address = address.c_str(),
                             .name = "Ada",
                             .state_folder = home.path().c_str(),
                             .profile = declines == 0 ? "one" : "two",
                             .no_prediction = declines};
    sc_client* client = sc_connect(&options);
    const auto own_x = [&] {
      std::array<sc_entity, 64> entities{};
      sc_entities(client, entities.data(), entities.size());
      const auto* own = std::ranges::find(entities, 1, &sc_entity::own);
      return own != entities.end() ? own->x : 0;
    };
    const auto poll_for = [&](int frames) {
      const Time until = Clock::now() + frames * kStepDuration;
      ASSERT_TRUE(PollUntil(client, [&] { return Clock::now() > until; }));
    };
    ASSERT_TRUE(PollUntil(client, [&] { return own_x() != 0; }));
    poll_for(30);
    // A server that is stopped is as late as can be.
    server.Signal(SIGSTOP);
    const float start = own_x();
    sc_set_stick(client, 1, 0);
    poll_for(2);
    sc_poll(client);
    EXPECT_EQ(own_x() > start, declines == 0);
    server.Signal(SIGCONT);
    sc_close(client);
  }
}

TEST(CApi, ConnectsPlaysAndReadsPosesEventsAndValues) {
  const TempFolder home;
  const ServerProcess server({"--threads", "1"}, home);
  const std::string address = server.address();
  const sc_options options{.address = address.c_str(),
                           .name = "Zoë",
                           .room = "den",
                           .state_folder = home.path().c_str()};
  sc_client* client = sc_connect(&options);
  std::array<sc_entity, 64> entities{};
  int32_t own = -1;
  const auto own_state_is = [&](std::string_view state) {
    const int32_t count = sc_entities(client, entities.data(), entities.size());
    own = static_cast<int32_t>(std::ranges::find(entities, 1, &sc_entity::own) - entities.begin());
    return own < count && entities[own].layer.state == state;
  };
  ASSERT_TRUE(PollUntil(client, [&] { return own_state_is("idle"); })) << sc_message(client);
  EXPECT_STREQ(sc_room(client), "den");
  EXPECT_STREQ(entities[own].name, "Zoë");
  EXPECT_EQ(entities[own].layer.clip_hash, 2081823275);
  EXPECT_EQ(entities[own].id, sc_focus(client));

  sc_set_stick(client, -1, 0);
  sc_set_button(client, sc_button(client, "Run"), 1);
  sc_say(client, "hello");
  ASSERT_TRUE(
      PollUntil(client, [&] { return own_state_is("run") && entities[own].layer.mirrored == 1; }));
  std::set<std::string> heard;
  EXPECT_TRUE(PollUntil(client, [&] {
    for (sc_event event; sc_next_event(client, &event) != 0;)
      heard.insert(std::string(event.name) + event.text);
    return heard.contains("footstep") && heard.contains("Zoëhello") && own_state_is("run");
  }));
  sc_layer arms{};
  double score = -1;
  EXPECT_EQ(sc_entity_layer(client, own, 1, &arms) + sc_entity_value(client, own, "score", &score),
            2);
  EXPECT_STREQ(arms.state, "ready");
  EXPECT_EQ(score, 0);
  EXPECT_EQ(sc_entity_layer(client, own, 2, &arms) + sc_entity_value(client, 999, "score", &score),
            0);
  sc_close(client);
  server.Await("'den' left");
}

TEST(CApi, AFailureIsAStatusAndNeverAnException) {
  const sc_options options{.address = "localhost:notaport"};
  for (sc_client* client : {sc_connect(&options), static_cast<sc_client*>(nullptr)}) {
    sc_set_stick(client, 1, 1);
    sc_say(client, nullptr);
    EXPECT_EQ(sc_poll(client), SC_FAILED);
    EXPECT_THAT(sc_message(client),
                HasSubstr(client != nullptr ? "is not HOST:PORT" : "no client"));
    EXPECT_EQ(sc_entities(client, nullptr, 5), 0);
    EXPECT_EQ(sc_button(client, "jump"), -1);
    sc_close(client);
  }
}

TEST(CApi, ACallerWithOlderOrNewerStructsGetsJustWhatItHasRoomFor) {
  // The older has no `mirrored` or `layer_count` and their neighbours; the newer has more of each.
  for (const int more : {-8, 16}) {
    const TempFolder home;
    const ServerProcess server({"--threads", "1"}, home);
    const std::string address = server.address();
    const sc_options options{
        .address = address.c_str(), .state_folder = home.path().c_str(), .list_rooms = 1};
    const auto layer_size = static_cast<uint32_t>(std::ptrdiff_t{sizeof(sc_layer)} + more);
    const auto head = static_cast<uint32_t>(std::ptrdiff_t{offsetof(sc_entity, layer)} + more);
    const sc_sizes sizes{sizeof sizes, offsetof(sc_options, make_private), layer_size,
                         head + layer_size};
    sc_client* client = sc_connect_sized(&options, &sizes);
    ASSERT_TRUE(PollUntil(client, [&] { return sc_entities(client, nullptr, 0) > 2; }))
        << "`list_rooms` is beyond the stated size: " << sc_message(client);

    std::array<sc_entity, 4> memory{};
    const auto bytes = std::as_writable_bytes(std::span(memory));
    std::ranges::fill(bytes, std::byte{0xEE});
    sc_entities(client, memory.data(), 2);
    sc_layer second{};
    std::memcpy(&second, &bytes[sizes.entity + head], offsetof(sc_layer, frame));
    std::array<sc_layer, 2> wanted{};
    ASSERT_EQ(sc_entity_layer(client, 1, 0, wanted.data()), 1);
    EXPECT_STREQ(second.state, wanted[0].state);
    EXPECT_EQ(std::ranges::count(bytes.subspan(size_t{2} * sizes.entity), std::byte{0xEE}),
              bytes.size() - size_t{2} * sizes.entity);
    if (more > 0) {
      EXPECT_EQ(std::ranges::count(bytes.subspan(head - more, more), std::byte{0}), more);
    }
    sc_close(client);
  }
  sc_client* wrong = sc_connect_sized(nullptr, nullptr);
  EXPECT_THAT(sc_message(wrong), HasSubstr("sc_sizes"));
  sc_close(wrong);
}

TEST(CApi, ItsVersionIsThePrograms) {
  const TempFolder home;
  Process server({"statecraft-server", "--version"}, home);
  ASSERT_EQ(server.Wait(), 0);
  EXPECT_EQ(server.out(), std::string(sc_version()) + "\n");
}

TEST(CApi, GivesTheMapTheArtAndWhatToDraw) {
  const TempFolder home;
  const ServerProcess server({"--threads", "1"}, home);
  const std::string address = server.address();
  const sc_options options{.address = address.c_str(),
                           .state_folder = home.path().c_str(),
                           .art_folder = home.path().c_str()};
  sc_client* client = sc_connect(&options);
  EXPECT_EQ(sc_draw(client, 1280, 720, nullptr, 0), 0);
  ASSERT_TRUE(PollUntil(client, [&] {
    return sc_focus(client) != 0 && sc_draw(client, 1280, 720, nullptr, 0) > 50;
  })) << sc_message(client);
  std::vector<sc_sprite> sprites(5000);
  sprites.resize(sc_draw(client, 1280, 720, sprites.data(), 5000));
  sc_scenery scenery{};
  ASSERT_EQ(sc_get_scenery(client, &scenery), 1);
  EXPECT_EQ(scenery.pixels_per_metre, 16);
  EXPECT_NEAR(scenery.top - scenery.bottom, 15, 0.01);
  for (const sc_sprite& it : sprites) {
    EXPECT_NEAR(it.x, (scenery.left + scenery.right) / 2, scenery.right - scenery.left);
    int32_t size = 0;
    const void* png = it.form == SC_PICTURE ? sc_image(client, it.image, &size) : nullptr;
    EXPECT_EQ(png != nullptr && size > 8 && std::memcmp(png, "\x89PNG", 4) == 0,
              it.form == SC_PICTURE);
  }
  sc_solid solid{};
  EXPECT_EQ(sc_solid_at(client, 0, &solid), 1);
  EXPECT_GE(solid.corner_count, 2);
  EXPECT_EQ(sc_solid_at(client, -1, &solid), 0);
  EXPECT_EQ(sc_image(client, 999, nullptr), nullptr);
  sc_close(client);
}

TEST(CApi, GivesReversedAndPingPongTagsAsUnityImportsThem) {
  const TempFolder home;
  TestGame{
      .kinds = {{"player", "sheet = 'hero.json'\nstates.a.clip = 'Bounce'"}},
      .files =
          {{"hero.json",
            R"({"frames": [{"duration": 7}, {"duration": 100}, {"duration": 200}, {"duration": 100}],
                "meta": {"frameTags": [{"name": "Bounce", "from": 1, "to": 3, "direction": "pingpong_reverse"}]}})"}}}
      .WriteTo(home);
  const ServerProcess server({home.path(), "--threads", "1"}, home);
  const std::string address = server.address();
  const sc_options options{.address = address.c_str(), .state_folder = home.path().c_str()};
  sc_client* client = sc_connect(&options);
  // By the frame as it is played: the third, second, first and second of the tag.
  std::map<uint32_t, float> phases;
  ASSERT_TRUE(PollUntil(client, [&] {
    if (sc_entity own{}; sc_entities(client, &own, 1) == 1)
      phases[own.layer.frame] = own.layer.tag_phase;
    return phases.size() == 4;
  }));
  EXPECT_EQ(phases, (std::map<uint32_t, float>{{0, 0.875F}, {1, 0.5F}, {2, 0.125F}, {3, 0.5F}}));
  std::vector<uint32_t> lengths;
  for (sc_frame frame{};
       sc_frame_at(client, 0, 0, static_cast<int32_t>(lengths.size()), &frame) != 0;)
    lengths.push_back(frame.ms);
  EXPECT_THAT(lengths, testing::ElementsAre(100, 200, 100));
  sc_close(client);
}

TEST(CApi, GivesTextTablesMessagesAndTheValuesOfEvents) {
  const TempFolder home;
  TestGame{
      .settings = "commands.say.takes = 'text'",
      .kinds =
          {{"player",
            "script = 'p.lua'\nemits = ['ding']\nparams.bag = { type = 'table', share = 'owner', "
            "save = true }"},
           {"room",
            "params.motto = { type = 'text', value = 'Onward', share = 'everyone' }\n[states.a]"}},
      .files = {{"p.lua", R"(return { on_command = function(self, command)
             self.bag = { command.argument }
             self:send("echo", command.argument)
             self:emit{ name = "ding", value = 7 }
           end })"}}}
      .WriteTo(home);
  const ServerProcess server({home.path(), "--threads", "1"}, home);
  const std::string address = server.address();
  const sc_options options{.address = address.c_str(), .state_folder = home.path().c_str()};
  sc_client* client = sc_connect(&options);
  const auto is = [](const char* text, std::string_view wanted) {
    return text != nullptr && text == wanted;
  };
  ASSERT_TRUE(PollUntil(client, [&] {
    return is(sc_entity_text(client, 0, "Bag"), "{}") &&
           is(sc_room_text(client, "motto"), "Onward");
  }));
  sc_send_command(client, "say", "a \"b\"");
  std::string echo;
  double value = 0;
  EXPECT_TRUE(PollUntil(client, [&] {
    for (sc_event event; sc_next_event(client, &event) != 0;) {
      if (event.type == SC_MESSAGE) echo = std::string(event.name) + event.text;
      if (event.type == SC_EVENT) value = event.value;
    }
    return value != 0 && is(sc_saved_text(client, "bag"), R"(["a \"b\""])");
  }));
  EXPECT_EQ(echo, "echoa \"b\"");
  EXPECT_EQ(value, 7);
  EXPECT_EQ(sc_entity_text(client, 0, "none"), nullptr);
  sc_close(client);
}

}  // namespace
}  // namespace statecraft
