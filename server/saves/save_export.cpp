#include "server/saves/save_export.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>
#include <utility>

#include "server/saves/stored_values.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/transport/keys.h"

namespace statecraft {
namespace {

using nlohmann::ordered_json;

constexpr int kExportFormat = 1;
constexpr const char* kWhatAValueIs =
    "each value must be a number, text or a table, within the limits of a parameter";

void RequireOfLine(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

std::string TextIn(const ordered_json& line, const char* key) {
  const ordered_json value = line.value(key, ordered_json(""));
  if (!value.is_string() || !IsPlainText(value.get<std::string>()))
    throw std::runtime_error(Format("'{}' must be one line of text", key));
  return Compose(value.get<std::string>());
}

int64_t TimeIn(const ordered_json& line, const char* key, int64_t fallback) {
  const ordered_json value = line.value(key, ordered_json(fallback));
  if (!value.is_number() || value < 0 || value > 0x1p53)
    throw std::runtime_error(Format("'{}' must be microseconds since 1970", key));
  return value.get<int64_t>();
}

void ReadLine(std::string_view text, GameSaves& saves) {
  // Copying what is nested recurses.
  const auto shallow = [](int depth, ordered_json::parse_event_t /*event*/,
                          ordered_json& /*parsed*/) {
    RequireOfLine(std::cmp_less_equal(depth, 2 + Value::kDeepest), kWhatAValueIs);
    return true;
  };
  const ordered_json line = ordered_json::parse(text, shallow, false);
  RequireOfLine(line.is_object(),
                "expected a JSON object on each line, as 'saves export' writes them");
  RequireOfLine(line.value("format", ordered_json(kExportFormat)) == kExportFormat,
                "this line is from a newer server");
  const std::vector<std::string> keys = {"format",  "game",    "player", "player_hash",
                                         "changed", "cleared", "values"};
  for (const auto& [key, value] : line.items()) {
    if (!std::ranges::contains(keys, key)) throw std::runtime_error(UnknownName("key", key, keys));
  }
  const std::string game = Fold(TextIn(line, "game"));
  const std::string player = TextIn(line, "player");
  const std::string hash = Fold(TextIn(line, "player_hash"));
  RequireOfLine(!game.empty() && player.empty() != hash.empty(), "expected 'game' and 'player'");
  RequireOfLine(hash.empty() || KeyFromHex(hash + hash), "'player_hash' must be 32 hex digits");
  RequireOfLine(line.contains("values") && line["values"].is_object(),
                "'values' must be an object");

  SaveRecord record{.changed = TimeIn(line, "changed", SaveRecord().With({}).changed),
                    .cleared = TimeIn(line, "cleared", 0)};
  for (const auto& [name, value] : line["values"].items()) {
    const std::optional<Value> sound = ValueFromJson(value);
    RequireOfLine(sound.has_value(), kWhatAValueIs);
    RequireOfLine(IsPlainText(name), "each value's name must be one line of text");
    record.values[Fold(name)] = *sound;
  }
  RequireOfLine(saves[game].try_emplace(player.empty() ? StandInFor(hash) : player, record).second,
                "an earlier line has this player");
}

}  // namespace

std::string ExportLine(const std::string& game, const std::string& player_id,
                       const SaveRecord& record) {
  ordered_json line = {{"format", kExportFormat}, {"game", game}};
  if (IsStandIn(player_id)) {
    line["player_hash"] = PlayerHash(player_id);
  } else {
    line["player"] = player_id;
  }
  line["changed"] = record.changed;
  if (record.cleared != 0) line["cleared"] = record.cleared;
  ordered_json& values = line["values"] = ordered_json::object();
  for (const auto& [name, value] : record.values)
    values[name] = ordered_json::parse(ToJson(value), nullptr, false);
  return line.dump(-1, ' ', false, ordered_json::error_handler_t::replace);
}

GameSaves ReadExport(std::string_view text, const std::string& name) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw std::runtime_error(name + ": it is UTF-16; save it as UTF-8");
  GameSaves saves;
  size_t number = 0;
  for (const auto piece : std::views::split(WithoutMark(text), '\n')) {
    ++number;
    try {
      if (const std::string_view line = Trim(std::string_view(piece)); !line.empty())
        ReadLine(line, saves);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(Format("{}:{}: {}", name, number, error.what()));
    }
  }
  return saves;
}

}  // namespace statecraft
