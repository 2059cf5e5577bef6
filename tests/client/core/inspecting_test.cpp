#include <gtest/gtest.h>

#include "tests/support/match.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

TEST(Inspecting, GivesTheServersOwnShapesAndTheLinksFigures) {
  TestGame game = BundledOn("platformer", {"P.........", "##########"});
  game.objects = {
      R"({"type": "goblin", "x": 9, "y": 1, "properties": [{"name": "chase_range", "value": 2.5}]})"};
  Match match(game.Load(), {.host = {.debug_overlay = HostSettings::Audience::kAnyone}});
  TestClient& client = match.Join({.faults = {milliseconds(50), {}, 0.1}});
  client->set_inspecting(true);
  std::map<Shape::Type, float> seen;
  client.on_snapshot = [&](Client& it) {
    for (const Shape& shape : it.shapes().latest()) seen[shape.type] = shape.numbers[0];
  };
  for (int swing = 0; swing < 20; ++swing) {
    client->controls().Tap(1);
    match.Run(60);
  }
  EXPECT_EQ(seen.at(Shape::Type::kSenseCircle), 2.5) << "this goblin's own range";
  EXPECT_EQ(seen.at(Shape::Type::kAttackCircle), 1);
  EXPECT_TRUE(seen.contains(Shape::Type::kHitBox) && seen.contains(Shape::Type::kProbe));
  const LinkFigures figures = client->figures();
  EXPECT_NEAR(ToSeconds(figures.round_trip), 0.125, 0.03);
  EXPECT_NEAR(static_cast<double>(figures.arrived) / static_cast<double>(figures.sent), 0.9, 0.06);
}

TEST(Inspecting, OnlyTrustedAddressesAreShownShapesUnlessTheHostSaysOtherwise) {
  Match match(BundledOn("platformer", {"P....g....", "##########"}).Load(),
              {.host = {.admission = {.trusted = {AddressRange::Parse("2001:db8:1::/48")}}}});
  TestClient& trusted = match.Join();
  TestClient& stranger = match.Join();
  trusted->set_inspecting(true);
  stranger->set_inspecting(true);
  match.Run(30);
  EXPECT_FALSE(trusted->shapes().latest().empty());
  EXPECT_TRUE(stranger->shapes().latest().empty());
  EXPECT_EQ(stranger->bulletin().TakeChat()->text, "this server does not show its debug overlay");
}

}  // namespace
}  // namespace statecraft
