#include "server/app/saves_commands.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <set>
#include <stdexcept>

#include "server/game/load_game.h"
#include "server/saves/redis_saves.h"
#include "server/saves/save_editing.h"
#include "server/saves/save_export.h"
#include "server/saves/sqlite_saves.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"
#include "shared/transport/keys.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

size_t PlayersIn(const GameSaves& saves) {
  size_t players = 0;
  for (const auto& [game, records] : saves)
    players +=
        std::ranges::count_if(records, [](const auto& it) { return !it.second.values.empty(); });
  return players;
}

std::string Stamp() {
  return Format("{:%Y%m%d-%H%M%S}-{:04x}", CalendarTime(UnixSeconds()), RandomWord() >> 16);
}

void RequireNobodyBusy(const EditedSaves& outcome) {
  if (outcome.busy.empty()) return;
  throw std::runtime_error(
      Format("{} players are on a server, such as '{}', and were left as they are; kick them, and "
             "try again",
             outcome.busy.size(), Printable(outcome.busy.begin()->first)));
}

SaveRecord ReplacedUnlessSame(const SaveRecord& stored, const SaveRecord& brought) {
  return stored.values == brought.values ? stored : stored.Replaced(brought.values);
}

}  // namespace

SavesCommands::SavesCommands(const SavesOptions& options, const Registry& registry)
    : options_(options),
      location_{StateFolder(options.state_folder)},
      game_(Fold(Trim(options.game))) {
  // Redis may close its end.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  if (!options.redis.empty()) location_.redis = RedisUrl::Parse(options.redis);
  if (game_.empty() || !fs::exists(fs::path(options.game) / "game.toml")) return;
  // Only its name matters, so it may have mistakes, or C++ that this server lacks.
  Problems problems;
  const GameSource source{
      options.game, {}, location_.NameFor(options.game, FolderName(options.game))};
  const std::shared_ptr<const Game> game = DraftGame(source, registry, problems);
  if (!game) problems.ThrowIfAny();
  game_ = Fold(game->name);
}

std::unique_ptr<SaveBackend> SavesCommands::Open(const std::string& game) const {
  if (location_.redis) return std::make_unique<RedisSaves>(*location_.redis, game);
  auto saves = std::make_unique<SqliteSaves>(location_.state_folder, game);
  saves->RequireHere();
  return saves;
}

std::vector<std::string> SavesCommands::Games() const {
  if (location_.redis && game_.empty())
    throw std::runtime_error("Redis has only a hash of each game's name, so give --game");
  if (location_.redis) return {game_};
  std::vector<std::string> games = SaveTables(SaveFile(location_.state_folder)).Games();
  if (game_.empty()) return games;
  if (!std::ranges::contains(games, game_))
    throw std::runtime_error(UnknownName("saved game", game_, games));
  return {game_};
}

GameSaves SavesCommands::ReadAll() const {
  GameSaves saves;
  for (const std::string& game : Games()) saves[game] = Open(game)->ReadAll();
  return saves;
}

GameSaves SavesCommands::Chosen(GameSaves saves) const {
  if (game_.empty()) return saves;
  if (!saves.contains(game_))
    throw std::runtime_error(options_.file + ": " +
                             UnknownName("saved game", game_, PlayersOf(saves)));
  std::erase_if(saves, [&](const auto& it) { return it.first != game_; });
  return saves;
}

void SavesCommands::Backup() const {
  if (fs::exists(options_.file)) throw std::runtime_error(options_.file + " exists already");
  const GameSaves saves = ReadAll();
  SaveTables::Create(options_.file, saves);
  Print("Backed up {} players to {}\n", PlayersIn(saves), options_.file);
}

void SavesCommands::SetDamagedFileAside() const {
  const std::string file = SaveFile(location_.state_folder);
  try {
    SaveTables::Create(file);
    const SaveTables sound(file);
  } catch (const DamagedSaves&) {
    if (SqliteSaves::InUse(location_.state_folder))
      throw std::runtime_error("stop the servers that use this state folder first");
    const std::string aside = file + ".damaged-" + Stamp();
    for (const char* suffix : {"", "-wal", "-shm"}) {
      if (fs::exists(file + suffix)) fs::rename(file + suffix, aside + suffix);
    }
    Print("The damaged file is now {}\n", aside);
  }
}

void SavesCommands::Restore() const {
  GameSaves backup = Chosen(SaveTables(options_.file).ReadAll());
  if (!location_.redis) SetDamagedFileAside();
  GameSaves present;
  for (const auto& [game, records] : backup) {
    const std::unique_ptr<SaveBackend> backend = Open(game);
    if (backend->HasOtherWriters())
      throw std::runtime_error(Format("stop the servers of '{}' first", Printable(game)));
    present[game] = backend->ReadAll();
  }
  if (PlayersIn(present) > 0) {
    const fs::path before =
        location_.state_folder / ("saves.before-restore-" + Stamp() + ".sqlite3");
    SaveTables::Create(before, present);
    Print("What was there is kept in {}\n", before.string());
  }
  for (const auto& [game, records] : backup) {
    // Whoever has begun since the backup starts again. A player may go by an id in one of the two,
    // and by a stand-in in the other.
    SaveRecords wanted;
    std::map<std::string, std::string> ids;
    for (const auto& [id, record] : present[game]) wanted[ids[PlayerHash(id)] = id] = {};
    for (const auto& [id, record] : records) {
      const std::string known = ids[PlayerHash(id)];
      if (!IsStandIn(id)) wanted.erase(known);
      wanted[IsStandIn(id) && !known.empty() ? known : id] = record;
    }
    RequireNobodyBusy(EditSaves(*Open(game), wanted, ReplacedUnlessSame));
  }
  Print("Restored {} players\n", PlayersIn(backup));
}

void SavesCommands::Export() const {
  std::string text;
  for (const auto& [game, records] : ReadAll()) {
    for (const auto& [id, record] : records) {
      if (!record.values.empty()) text += ExportLine(game, id, record) + "\n";
    }
  }
  if (!options_.file.empty()) return ReplacePrivateFile(options_.file, text);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw std::runtime_error("cannot write to standard output");
}

void SavesCommands::Import() const {
  constexpr size_t kLargestExport = size_t{2} << 30;
  for (const auto& [game, records] :
       Chosen(ReadExport(ReadFile(options_.file, kLargestExport), options_.file))) {
    const std::unique_ptr<SaveBackend> backend = Open(game);
    const auto edit = [&](const SaveRecord& stored, const SaveRecord& brought) {
      if (options_.overwrite) return ReplacedUnlessSame(stored, brought);
      // A line that is as old as the stored record, and differs, has been edited.
      const SaveRecord merged = Merged(brought, stored);
      return merged.changed == stored.changed && merged.values != stored.values ? merged.With({})
                                                                                : merged;
    };
    std::set<const SaveRecord*> outdated;
    const EditedSaves outcome =
        EditSaves(*backend, records, [&](const SaveRecord& stored, const SaveRecord& brought) {
          SaveRecord result = edit(stored, brought);
          if (!std::ranges::includes(result.values, brought.values)) outdated.insert(&brought);
          return result;
        });
    Print("Imported {} of {} players of '{}'\n", outcome.changed, records.size(), game);
    if (!outdated.empty())
      Print(
          "{} have saved since their lines were exported, and keep that; --overwrite replaces it\n",
          outdated.size());
    RequireNobodyBusy(outcome);
  }
}

void SavesCommands::ForPlayer(const PlayerAction& act) const {
  bool found = false;
  for (const std::string& game : Games()) {
    const std::unique_ptr<SaveBackend> backend = Open(game);
    const SaveRecords records = backend->Read({Compose(Trim(options_.player))});
    if (records.begin()->second.values.empty()) continue;
    found = true;
    act(game, *backend, records);
  }
  if (!found)
    throw std::runtime_error(Format("nothing is saved for '{}'", Printable(options_.player)));
}

void SavesCommands::Show() const {
  ForPlayer([](const std::string& game, SaveBackend& /*backend*/, const SaveRecords& own) {
    Print("{}\n", ExportLine(game, own.begin()->first, own.begin()->second));
  });
}

void SavesCommands::Delete() const {
  ForPlayer([](const std::string& game, SaveBackend& backend, const SaveRecords& own) {
    const auto& [id, record] = *own.begin();
    RequireNobodyBusy(EditSaves(backend, {{id, {}}}, ReplacedUnlessSame));
    Print("Deleted {}\n", ExportLine(game, id, record));
  });
}

void SavesCommands::LeaveFleet() const {
  if (game_.empty()) throw std::runtime_error("give --game");
  if (!location_.redis && !options_.abandon)
    throw std::runtime_error(
        "give --redis, or --abandon to go on without what the fleet has saved");
  const SaveLocation from{location_.state_folder,
                          options_.abandon ? std::nullopt : location_.redis};
  Print("Brought back {} players; the game can now be hosted without --redis\n",
        from.LeaveFleet(game_));
}

}  // namespace statecraft
