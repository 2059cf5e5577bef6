// Keeps docs/games.md in step with what the server accepts.

#include <gmock/gmock.h>

#include <sstream>

#include "shared/expression_compiler/parser.h"
#include "shared/machine_compiler/action_compiler.h"
#include "shared/platform/files.h"
#include "tests/support/arena.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

std::string Page() { return ReadFile(SourceFolder() / "docs/games.md", 1 << 20); }

// The rows of the tables under a heading, by the name that each starts with.
std::map<std::string, std::string> RowsUnder(const std::string& heading) {
  const std::string page = Page();
  std::istringstream lines(page.substr(page.find(heading + "\n") + heading.size()));
  std::map<std::string, std::string> rows;
  for (std::string line; std::getline(lines, line) && !line.starts_with("##");) {
    if (line.starts_with("| `")) rows[line.substr(3, line.find_first_of("`(", 3) - 3)] = line;
  }
  return rows;
}

void WriteExamples(const TempFolder& folder) {
  TestGame{.rows = {"..............", "..............", "P.b..o..s.....", "##############"},
           .kinds = {{"bell", ""}, {"ogre", ""}, {"slime", ""}}}
      .WriteTo(folder);
  rename(folder.path() / "map.tmj", folder.path() / "level.tmj");
  const std::string page = Page();
  const std::string fence = "```toml\n# ";
  for (size_t at = page.find("```toml"); at != std::string::npos;
       at = page.find("```toml", at + 1)) {
    ASSERT_EQ(page.substr(at, fence.size()), fence) << "each example starts by naming its file";
    const std::string text =
        page.substr(at + fence.size(), page.find("```\n", at) - at - fence.size());
    folder.Write(text.substr(0, text.find('\n')), "# " + text);
  }
}

TEST(Reference, ItsExamplesMakeAGameThatRuns) {
  const TempFolder folder;
  WriteExamples(folder);
  Problems problems;
  const auto game = LoadGame({folder.path()}, BuiltIns(), problems);
  ASSERT_THAT(problems.Lines(), testing::IsEmpty());
  Arena arena(game);
  arena.Tap("attack");
  arena.Step(600);
  EXPECT_EQ(arena.player().Get("stones"), 8);
  EXPECT_LT(arena["ogre"].hp, 300);
  EXPECT_THAT(arena.TakeTrace("ogre"), HasSubstr("+slam !hit"));
}

TEST(Reference, NamesEveryKey) {
  const TempFolder folder;
  WriteExamples(folder);
  folder.Write("kinds/rare.toml", R"(
    clips = { A = 1, B = { right = "A" } }
    states.a.tree = { parallel = [{ repeat = { invert = { wait = 1 } } }] })");
  Problems problems;
  for (const auto& game :
       {folder.path(), SourceFolder() / "shared/games/dungeon",
        SourceFolder() / "shared/games/platformer", SourceFolder() / "shared/games/siege",
        SourceFolder() / "shared/games/village"}) {
    ASSERT_TRUE(LoadGame({game}, BuiltIns(), problems));
  }
  const std::string page = Page() + ReadFile(SourceFolder() / "docs/maps.md", 1 << 20) +
                           ReadFile(SourceFolder() / "docs/matches.md", 1 << 20) +
                           ReadFile(SourceFolder() / "docs/scripts.md", 1 << 20);
  for (const std::string& key : problems.known_keys()) {
    EXPECT_TRUE(page.contains("`" + key + "`") || page.contains("`" + key + " = ")) << key;
  }
}

TEST(Reference, HasARowForEachActionWithItsKeysAndNoOthers) {
  const Registry registry = BuiltIns();
  std::map<std::string, std::string> rows = RowsUnder("## Actions");
  for (const auto& action : registry.actions()) {
    Problems problems;
    Behaviour behaviour;
    SharedNames shared_names;
    MachineScope scope{{registry.senses(),
                        behaviour,
                        shared_names,
                        {{"action", NamesOf(registry.actions())}, {"map", {}}}},
                       registry};
    const Place place = problems.StartOf("");
    const Node node{
        .type = Node::Type::kTable,
        .place = place,
        .children = {
            {.type = Node::Type::kText, .place = place, .key = "do", .text = action.name}}};
    Table table(Field(node, problems));
    CompileAction(table, scope, std::nullopt);

    ASSERT_TRUE(rows.contains(action.name)) << action.name;
    const std::string row = rows.extract(action.name).mapped();
    const size_t start = row.find('|', 1);
    std::istringstream cell(row.substr(start, row.find('|', start + 1) - start));
    std::set<std::string> listed = {"do", "when"};
    for (std::string key; std::getline(cell, key, '`') && std::getline(cell, key, '`');)
      listed.insert(key);
    EXPECT_EQ(listed, problems.known_keys()) << action.name;
  }
  EXPECT_THAT(rows, testing::IsEmpty());
}

TEST(Reference, HasARowForEachSenseAndNoOthers) {
  std::map<std::string, std::string> rows = RowsUnder("### Senses");
  const Registry registry = BuiltIns();
  for (const auto& sense : registry.senses()) EXPECT_EQ(rows.erase(sense.name), 1) << sense.name;
  for (const std::string& word : GroupQueryWords()) EXPECT_EQ(rows.erase(word), 1) << word;
  for (const std::string& word : ExpressionWords()) {
    EXPECT_THAT(Page(), HasSubstr("`" + word));
    rows.erase(word);
  }
  EXPECT_THAT(rows, testing::IsEmpty());
}

}  // namespace
}  // namespace statecraft
