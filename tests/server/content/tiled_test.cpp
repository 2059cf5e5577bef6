#include <gmock/gmock.h>

#include "server/content/sheet.h"
#include "shared/base/format.h"
#include "tests/support/arena.h"

namespace statecraft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

constexpr const char* kTileset =
    R"(<tileset firstgid="1" name="t" tilewidth="10" tileheight="10" tilecount="4" columns="2"><image source="t.png"/></tileset>)";

std::string Tmx(const std::string& body,
                const std::string& attributes = R"(width="2" height="2")") {
  return Format("<?xml version=\"1.0\"?>\n<map {} tilewidth=\"10\" tileheight=\"10\">\n{}\n</map>",
                attributes, body);
}

struct Reading {
  explicit Reading(const std::string& map_text, const Files& more = {}) {
    for (const auto& [name, text] : more) folder.Write(name, text);
    map = ReadTileMap(folder.Write("map", map_text), problems.StartOf("test"), problems);
  }

  std::string errors() const { return testing::PrintToString(problems.Lines()); }

  TempFolder folder;
  Problems problems;
  std::optional<TileMap> map;
};

std::string Text(std::span<const Vec2> points) {
  std::string text;
  for (const Vec2 p : points) text += Format("({:g},{:g})", p.x + 0.0F, p.y + 0.0F);
  return text;
}

TEST(Tiled, EveryEncodingAndCompressionGivesTheSameCells) {
  for (
      const char* data :
      {R"(<data encoding="csv">1,0,&#10;2147483650,1</data>)",
       R"(<data><tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="1"/></data>)",
       R"(<data encoding="base64"> AQAAAAAAAAACAACAAQAAAA== </data>)",
       R"(<data encoding="base64" compression="zlib">eJxjZIAAJgaGBkYgDQACtACF</data>)",
       R"(<data encoding="base64" compression="gzip">H4sIAAAAAAACA2NkgAAmBoYGRiANAE4KrAkQAAAA</data>)",
       R"(<data encoding="base64" compression="zstd">KLUv/SAQgQAAAQAAAAAAAAACAACAAQAAAA==</data>)"}) {
    const Reading it(Tmx(Format(R"({}<layer name="a">{}</layer>)", kTileset, data)));
    ASSERT_TRUE(it.map) << it.errors();
    EXPECT_THAT(it.map->layers[0].cells, ElementsAre(8, 0, 16 | Cell::kFlipAcross, 8)) << data;
    EXPECT_EQ(it.map->tiles[1].source.x, 10);
  }
}

TEST(Tiled, AnInfiniteMapCoversTheWholeOfItsObjects) {
  const Reading it(Tmx(
      R"(<objectgroup offsetx="100"><object x="0" y="0" width="1600" height="20"/></objectgroup>)",
      R"(width="2" height="2" infinite="1")"));
  ASSERT_TRUE(it.map) << it.errors();
  EXPECT_EQ(it.map->width, 160);
  EXPECT_EQ(Text(it.map->layers[0].objects[0].outline), "(0,0)(160,0)(160,2)(0,2)");
}

TEST(Tiled, TilesThatRenderAtTheGridsSizeAreOneMetre) {
  const Reading it(Tmx(
      R"(<tileset firstgid="1" tilewidth="20" tileheight="20" tilecount="1" columns="1" tilerendersize="grid"><image source="t.png"/></tileset>
         <layer><data encoding="csv">1,0,0,0</data></layer>)"));
  ASSERT_TRUE(it.map) << it.errors();
  EXPECT_EQ(it.map->tiles[0].size, (Vec2{1, 1}));
}

TEST(Tiled, AnElementWithEndlessMembersIsRefused) {
  std::string points;
  for (int i = 0; i < 300; ++i) points += "<point/>";
  EXPECT_THAT(Reading(Tmx("<objectgroup>" + points + "</objectgroup>")).errors(),
              HasSubstr("256 in one element"));
}

TEST(Tiled, AnInfiniteMapCoversItsNegativeChunksAndGroupsAddUp) {
  const Reading it(Tmx(
      Format(
          R"({}<group name="g" offsetx="10" visible="0" class="wall"><layer name="a" offsety="5">
    <data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">1,0</chunk><chunk x="0" y="1" width="2" height="1">0,1</chunk></data>
    </layer><objectgroup><object x="0" y="0"><point/></object></objectgroup></group>)",
          kTileset),
      R"(width="9" height="9" infinite="1")"));
  ASSERT_TRUE(it.map) << it.errors();
  const MapLayer& layer = it.map->layers[0];
  EXPECT_THAT(layer.cells, ElementsAre(8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8));
  EXPECT_EQ(layer.path + " " + layer.type + Text({&layer.offset, 1}), "g/a wall(1,-0.5)");
  EXPECT_FALSE(layer.visible);
  EXPECT_EQ(Text(it.map->layers[1].objects[0].outline), "(3,2)");
}

TEST(Tiled, ObjectsInheritFromTemplatesAndTilesInAnyMixOfSyntaxes) {
  const Reading it(
      R"({"width": 9, "height": 9, "tilewidth": 10, "tileheight": 10, "tilesets": [{"firstgid": 50, "source": "sets\\pics.tsj"}],
    "layers": [{"type": "objectgroup", "objects": [
      {"template": "t/a.tx", "x": 30, "y": 50, "properties": [{"name": "own", "value": 1}]},
      {"gid": 57, "class": "other", "x": 30, "y": 50, "rotation": 90}]}]})",
      {{"sets/pics.tsj", R"({"objectalignment": "bottom", "tiles": [{"id": 2, "image": "b.png"},
      {"id": 7, "class": "ogre", "image": "../a.png", "imagewidth": 20, "imageheight": 10, "animation": [{"tileid": 2, "duration": 70}],
       "properties": [{"name": "own", "value": 3}, {"name": "base", "value": 3}, {"name": "tile", "value": 3}]}]})"},
       {"t/a.tx",
        R"(<template><tileset firstgid="1" source="../sets/pics.tsj"/><object name="boss" gid="8">
      <properties><property name="own" type="int" value="2"/><property name="base" type="int" value="2"/></properties></object></template>)"}});
  ASSERT_TRUE(it.map) << it.errors();
  const std::vector<MapObject>& objects = it.map->layers[0].objects;
  EXPECT_EQ(objects[0].name + " " + objects[0].type + " " + objects[1].type, "boss ogre other");
  for (const auto& [key, value] : {std::pair("own", 1), {"base", 2}, {"tile", 3}})
    EXPECT_EQ(objects[0].properties.Find(key)->number, value);
  EXPECT_EQ(Text(objects[0].outline), "(2,4)(4,4)(4,5)(2,5)");
  EXPECT_EQ(Text(objects[1].outline), "(3,5)(3,3)(4,3)(4,5)");
  const Tile& tile = it.map->TileOf(objects[0].cell);
  EXPECT_EQ(tile.image, it.folder.path() / "a.png");
  EXPECT_EQ(it.map->TileOf(tile.animation.at(0).cell).image.filename(), "b.png");
}

TEST(Tiled, BadInputNamesTheFileAndThePlace) {
  const auto layer = [](const std::string& data) {
    return Tmx(Format("{}\n<layer name=\"a\">{}</layer>", kTileset, data));
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {layer(R"(<data encoding="csv">1,1,1,1</data>)").substr(0, 230),
       "map:4: not valid XML, or cut short"},
      {Tmx(R"(<tileset firstgid="1" source="gone.tsx"/>)"), "map:3: cannot read"},
      {layer(R"(<data encoding="csv">1,1,1,5</data>)"),
       "map:4: the tile id 5 is out of range for the tileset 't'"},
      {layer(R"(<data encoding="csv">1,1,1</data>)"),
       "map:4: the layer 'a' should have 4 tile ids here, but has 3"},
      {layer(
           R"(<data encoding="base64" compression="zlib">eNrtwTEBAAAAwqD1T20ND6AAAAAAAAAAAAAAAAAAAAAAAAAAeDBOIAAB</data>)"),
       "map:4: the layer 'a' should have 4 tile ids"},
      {Tmx(R"(<objectgroup><object template="loop.tx"/></objectgroup>)"),
       "loop.tx:1: this template leads back to itself"},
      {Tmx("", R"(width="99999" height="2")"), "map:2: 'width' must be from 1 to 8192"},
      {Tmx("", R"(width="2" height="2" orientation="staggered")"), "this map is staggered"},
      {"{}", "this is not a Tiled map"}};
  for (const auto& [text, message] : cases) {
    const Reading it(text, {{"loop.tx", R"(<template><object template="loop.tx"/></template>)"}});
    EXPECT_FALSE(it.map);
    EXPECT_THAT(it.errors(), HasSubstr(message));
  }
}

TestGame On(const std::string& body, const std::string& select = "") {
  return {
      .settings = "[select]\n" + select,
      .kinds = {{"ogre", "[states.a]"}},
      .files = {
          {"map.tmj",
           Tmx(R"(<tileset firstgid="1" tilewidth="10" tileheight="10" tilecount="4"><image source="gone.png"/>
    <tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
    <tile id="2"><properties><property name="Collides" type="bool" value="false"/></properties></tile>
    <tile id="3"><objectgroup><object x="0" y="10"><polygon points="0,0 10,-10 10,0"/></object></objectgroup></tile></tileset>)" +
               body)}}};
}

std::string Layer(const std::string& name, const std::string& cells) {
  return Format(R"(<layer name="{}"><data encoding="csv">{}</data></layer>)", name, cells);
}

std::string SolidsOf(const TestGame& game) {
  const auto loaded = game.Load();
  std::string text;
  for (const Solid& solid : loaded->maps[0].level->inner_solids())
    text += (solid.type == Solid::Type::kWall ? "" : "~") + Text(solid.outline);
  return text;
}

TEST(Selectors, TheCommonWaysToMarkSolidGroundWorkByDefault) {
  const std::string start =
      R"(<objectgroup><object name="Spawn Point" x="5" y="10"/></objectgroup>)";
  const std::string left = "(0,0)(1,0)(1,1)(0,1)";
  EXPECT_EQ(SolidsOf(On(start + Layer("COLLISIONS", "0,0,1,0") + Layer("Ground", "1,1,1,1"))),
            left);
  EXPECT_EQ(SolidsOf(On(start + Layer("Art", "1,0,2,3"))), left)
      << "a property that is false does not count";
  EXPECT_EQ(SolidsOf(On(start + Layer("Ground", "0,0,1,0") + Layer("Sky", "1,1,1,1"))), left);
  EXPECT_EQ(SolidsOf(On(start + Layer("Art", "1,0,2147483652,0"))), "(1,0)(0,1)(0,0)")
      << "a tile's own shape, flipped";
  EXPECT_EQ(
      SolidsOf(
          On(start + R"(<objectgroup name="Collision"><object x="0" y="10" width="10" height="10"/>
    <object type="platform" x="0" y="5"><polyline points="0,0 0,0 20,0"/></object></objectgroup>)")),
      left + "~(0,1.5)(2,1.5)");
}

TEST(Selectors, TheSettingsChooseByLayerTypeNameOrPropertyAndCanGiveAStart) {
  const std::string body =
      Layer("Rock Face", "0,0,1,0") + Layer("Collision", "1,1,0,0") + Layer("Nests", "0,1,0,0") +
      R"(<objectgroup><object name="Grr" x="5" y="5"><properties><property name="mood" value="Cross"/></properties></object></objectgroup>)";
  const TestGame game = On(body, R"(solid = { layer = "rock_face" }
    start = [0.5, 1]
    kinds.ogre = [{ name = "grr", property = "mood = cross" }, { layer = "Nests" }])");
  EXPECT_EQ(SolidsOf(game), "(0,0)(1,0)(1,1)(0,1)");
  Arena arena(game);
  EXPECT_EQ(arena.Count("ogre"), 2);
  EXPECT_EQ(arena.player().body.feet.x, 0.5);
}

TEST(Selectors, WithNothingSolidOrNoStartItListsWhatTheMapHas) {
  const std::string body =
      Layer("Art", "3,0,0,0") +
      R"(<objectgroup name="Things"><object name="Bob" type="npc"/></objectgroup>)";
  const auto has = HasSubstr(
      "the map has layers 'Art', 'Things'; names 'Bob'; properties 'Collides'; types 'npc'");
  EXPECT_THAT(On(body).Check(), ElementsAre(AllOf(HasSubstr("nothing is solid"), has),
                                            AllOf(HasSubstr("has no start"), has)));
  EXPECT_THAT(On(body, "solid = [{ layer = 'Art' }, { type = 'wal' }]\nstart = [1, 1]").Check(),
              ElementsAre(AllOf(HasSubstr("game.toml:3: warning: this selects nothing"), has)));
}

TEST(Selectors, AnOutlineThatCrossesItselfIsNamed) {
  EXPECT_THAT(
      On(R"(<objectgroup name="solid"><object id="7" name="knot"><polygon points="0,0 10,10 10,0 0,10"/></object></objectgroup>)",
         "start = [1, 1]")
          .Check(),
      ElementsAre(HasSubstr(
          "map.tmj:6: the outline of object 7 'knot' in the layer 'solid' crosses itself")));
}

TEST(Aseprite, TagsPlayInEveryDirectionWithRepeatsInFileOrder) {
  const TempFolder folder;
  Problems problems;
  const auto sheet = ReadSheet(
      folder.Write(
          "s.json",
          R"({"frames": {"z": {"duration": 10}, "a": {"duration": 20}, "m": {"duration": 30}},
    "meta": {"frameTags": [{"name": "f", "from": 0, "to": 2, "repeat": "2"}, {"name": "r", "from": 0, "to": 2, "direction": "reverse"},
      {"name": "p", "from": 0, "to": 2, "direction": "pingpong"}, {"name": "q", "from": 0, "to": 2, "direction": "pingpong_reverse", "repeat": "3"}]}})"),
      problems.StartOf("test"), problems);
  ASSERT_TRUE(sheet);
  EXPECT_THAT(sheet->clips[0].frame_ms, ElementsAre(10, 20, 30, 10, 20, 30));
  EXPECT_THAT(sheet->clips[1].frames, ElementsAre(2, 1, 0));
  EXPECT_THAT(sheet->clips[2].frames, ElementsAre(0, 1, 2, 1));
  EXPECT_THAT(sheet->clips[3].frames, ElementsAre(2, 1, 0, 1, 2, 1, 0));
  EXPECT_TRUE(sheet->clips[3].one_shot && !sheet->clips[2].one_shot);
  EXPECT_EQ(sheet->clips[3].pass_ms, 60);
}

TEST(Aseprite, ASliceIsAHitBoxThatFollowsTheFrameAndMirrors) {
  const std::string frame =
      R"({"duration": 100, "frame": {"w": 4, "h": 4}, "spriteSourceSize": {"x": 9, "y": 9}, "sourceSize": {"w": 60, "h": 20}})";
  for (const float side : {1.0F, -1.0F}) {
    TestGame game{
        .kinds = {{"player",
                   "sheet = 's.json'\npixels_per_metre = 10\nhp = 1\nstates.a = { clip = 'Swing', "
                   "step = [{ do = 'hit', damage = 1, slice = 'blade' }] }"},
                  {"dummy", "hp = 9\nsize = [0.2, 1]\n[states.a]"}},
        .files = {
            {"s.json",
             Format(
                 R"({{"frames": [{0}, {0}], "meta": {{"frameTags": [{{"name": "Swing", "from": 0, "to": 1}}],
      "slices": [{{"name": "Blade", "keys": [{{"frame": 1, "bounds": {{"x": 45, "y": 10, "w": 10, "h": 5}}}}]}}]}}}})",
                 frame)}}};
    Arena arena(game);
    arena.player().Face({side, 0});
    arena.Spawn("dummy", {2.5F - 2 * side, 1});
    const Entity& ahead = arena.Spawn("dummy", {2.5F + 2 * side, 1});
    EXPECT_EQ(arena.StepUntil([&] { return ahead.hp == 8; }), 4)
        << "the slice begins with the second frame";
    EXPECT_EQ(arena["dummy"].hp, 9);
  }
}

}  // namespace
}  // namespace statecraft
