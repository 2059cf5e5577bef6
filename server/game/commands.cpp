#include "server/game/commands.h"

#include <algorithm>
#include <cmath>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/expression_compiler/parser.h"

namespace statecraft {
namespace {

using Takes = CommandType::Takes;

constexpr size_t kMostCommands = 64;
constexpr size_t kLongestWord = 64;
constexpr size_t kLongestRefusal = 200;

void CheckWord(const Field& where, const std::string& word, std::span<const std::string> taken) {
  if (!IsIdentifier(word) || word.size() > kLongestWord) {
    where.Error(Format("'{}' must be at most {} letters, digits and _, and start with a letter",
                       word, kLongestWord));
  } else if (FindName(taken, word)) {
    where.Error(Format("'{}' is listed twice", word));
  }
}

void ReadArgument(Table& table, CommandType& command) {
  static const std::vector<std::string> types = {"int", "float", "bool", "text"};
  const Field takes = table["takes"];
  if (takes.Is(Node::Type::kList)) {
    command.takes = Takes::kChoice;
    const std::vector<Field> items = takes.Items();
    if (items.empty() || items.size() > kMostCommands) return takes.Expected("1 to 64 choices");
    for (const Field& item : items) {
      CheckWord(item, item.Text(), command.choices);
      command.choices.push_back(item.Text());
    }
  } else if (const std::optional<size_t> type = takes.Choice("type", types)) {
    command.takes = static_cast<Takes>(static_cast<size_t>(Takes::kInt) + *type);
  }
  const Field range = table["range"];
  if (command.takes != Takes::kInt && command.takes != Takes::kFloat) {
    if (range) range.Error(R"('range' needs takes = "int" or "float")");
    return;
  }
  const std::vector<Field> ends = range.Required().Items();
  if (ends.size() == 2) command.range = {ends[0].Number(0), ends[1].Number(0)};
  if (range && (ends.size() != 2 || command.range.least > command.range.most))
    range.Expected("[least, most]");
}

std::string Wanted(const CommandType& type) {
  switch (type.takes) {
    case Takes::kNothing:
      return "nothing";
    case Takes::kChoice:
      return Format("one of {}", Join(type.choices, ", "));
    case Takes::kBool:
      return "true or false";
    case Takes::kText:
      return "one line of text";
    default:
      return Format("a {} from {} to {}", type.takes == Takes::kInt ? "whole number" : "number",
                    type.range.least, type.range.most);
  }
}

std::optional<double> ParseArgument(const CommandType& type, std::string_view text) {
  static const std::vector<std::string> truths = {"false", "true"};
  if (type.takes == Takes::kNothing) return text.empty() ? std::optional(0.0) : std::nullopt;
  if (type.takes == Takes::kText) return IsPlainText(text) ? std::optional(0.0) : std::nullopt;
  if (type.takes == Takes::kChoice || type.takes == Takes::kBool) {
    const std::optional<size_t> index =
        FindName(type.takes == Takes::kBool ? truths : type.choices, text);
    return index ? std::optional(static_cast<double>(*index)) : std::nullopt;
  }
  const std::optional<double> number = ParseNumber(text);
  const bool fits = number && *number >= type.range.least && *number <= type.range.most &&
                    (type.takes == Takes::kFloat || *number == std::floor(*number));
  return fits ? number : std::nullopt;
}

}  // namespace

std::vector<std::string> ReadCommands(const Field& field, Game& game) {
  std::vector<std::string> names;
  for (const Field& member : field.Members()) {
    if (game.commands.size() == kMostCommands) {
      member.Error(Format("a game has at most {} commands", kMostCommands));
      break;
    }
    CheckWord(member, member.name(), {});
    Table table(member);
    CommandType command{.name = member.name()};
    ReadArgument(table, command);
    table["when"];
    command.refusal = table["refusal"].Text("not now");
    if (command.refusal.empty() || command.refusal.size() > kLongestRefusal ||
        !IsPlainText(command.refusal))
      table["refusal"].Expected("one line of 1 to 200 bytes");
    table.Finish();
    names.push_back(command.name);
    game.command_names.push_back({game.commands.size()});
    for (size_t choice = 0; choice < command.choices.size(); ++choice) {
      names.push_back(command.name + " " + command.choices[choice]);
      game.command_names.push_back({game.commands.size(), choice});
    }
    game.commands.push_back(std::move(command));
  }
  return names;
}

void CompileCommands(const Field& field, Game& game, Scope& scope) {
  const std::vector<Field> members = field.Members();
  for (size_t index = 0; index < game.commands.size(); ++index)
    game.commands[index].when =
        ReadExpression(members[index]["when"], ValueType::kBool, scope, Subject::kAnyCharacter);
}

std::expected<Command, std::string> ParseCommand(std::span<const CommandType> types,
                                                 const CommandText& text) {
  if (types.empty()) return std::unexpected("this game has no commands");
  const std::vector<std::string> names = NamesOf(types);
  const std::string name = Printable(Trim(text.name).substr(0, kLongestWord + 1));
  const std::optional<size_t> index = FindName(names, name);
  if (!index) return std::unexpected(UnknownName("command", name, names));
  if (const std::optional<double> argument = ParseArgument(types[*index], Trim(text.argument)))
    return Command{*index, *argument,
                   types[*index].takes == Takes::kText ? Compose(Trim(text.argument)) : ""};
  return std::unexpected(Format("'{}' takes {}", names[*index], Wanted(types[*index])));
}

}  // namespace statecraft
