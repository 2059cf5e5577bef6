#include <gmock/gmock.h>

#include "tests/support/match.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;
using testing::HasSubstr;

TEST(Chat, ReachesTheRoomAsTextAndAFloodIsKicked) {
  Match match(TestGame().Load(), {.faults = {milliseconds(20), {}, 0.2}});
  TestClient& speaker = match.Join({.name = "Zoë"});
  TestClient& listener = match.Join();
  TestClient& elsewhere = match.Join({.room = "other"});
  speaker->Say("%s <b>hi</b>");
  speaker->Say("two\nlines");
  match.Run(120);
  const ChatLine line = listener->bulletin().TakeChat().value();
  EXPECT_EQ(line.name + ": " + line.text, "Zoë: %s <b>hi</b>");
  EXPECT_FALSE(listener->bulletin().TakeChat() || elsewhere->bulletin().TakeChat());
  speaker->bulletin().TakeChat();
  EXPECT_THAT(speaker->bulletin().TakeChat()->text, HasSubstr("no control characters"));

  for (int i = 0; i < 100; ++i) speaker->Say("spam");
  match.Run(600);
  ASSERT_TRUE(speaker->ending());
  EXPECT_EQ(speaker->ending()->reason, Ending::Reason::kKicked);
  int heard = 0;
  while (listener->bulletin().TakeChat()) ++heard;
  EXPECT_LE(heard, 5);
}

TEST(Spectators, TakeNoSeatAndFollowThePlayersInTurn) {
  Match match(TestGame{.settings = "room_size = 2\nspectators = 1\nview_range = [5, 5]"}.Load());
  TestClient& spectator = match.Join({.spectate = true});
  EXPECT_EQ(spectator->focus(), 0);
  TestClient& first = match.Join();
  TestClient& second = match.Join();
  EXPECT_EQ(second->room(), spectator->room());
  match.room().Teleport(match.CharacterOf(second), {30, 1});
  spectator->controls().SetStick({1, 0});
  match.Run(10);
  EXPECT_EQ(spectator->focus(), first.id());
  EXPECT_FALSE(spectator.Sees(second.id()) || spectator->replica().own());
  EXPECT_EQ(match.CharacterOf(first).body.feet.x, 2.5);
  spectator->Watch(false);
  match.Run(10);
  EXPECT_TRUE(spectator.Sees(second.id()) && !spectator.Sees(first.id()));
  second->Leave();
  TestClient& extra = match.Connect({.room = "room-1", .spectate = true});
  match.Run(10);
  EXPECT_EQ(spectator->focus(), first.id());
  EXPECT_THAT(extra->ending()->message, HasSubstr("1 of 1 spectators"));
}

TEST(Rooms, TheRosterAndTheListFollowTheRoomAndALockKeepsNewPlayersOut) {
  Match match(LoadFromSource("shared/games/siege"));
  TestClient& ada = match.Join({.name = "Ada", .wants_roster = true});
  TestClient& bob = match.Join({.name = "Bob"});
  match.Join({.name = "Eve", .spectate = true});
  bob.SetLoss(1);
  ada->Command("ready");
  match.Run(180);
  const std::vector<RosterMember>& roster = ada->bulletin().roster();
  ASSERT_EQ(roster.size(), 3);
  EXPECT_EQ(std::tuple(roster[0].name, roster[0].entity, roster[1].away, roster[2].spectator),
            std::tuple("Ada", ada.id(), true, true));

  match.room().set_locked(true);
  match.Run(1);
  TestClient& browser = match.Connect({.lists_rooms = true});
  TestClient& late = match.Connect({.room = "room-1"});
  EXPECT_EQ(match.Join()->room(), "room-2");
  const ListedRoom listed = browser->bulletin().rooms()->at(0);
  EXPECT_EQ(std::tuple(listed.players, listed.locked, listed.state), std::tuple(2, true, "rest"))
      << "one who is away holds nobody up";
  EXPECT_THAT(late->ending()->message, HasSubstr("is locked"));
}

}  // namespace
}  // namespace statecraft
