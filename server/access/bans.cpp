#include "server/access/bans.h"

#include <nlohmann/json.hpp>

#include <stdexcept>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data/field.h"
#include "shared/data_file/data_file.h"
#include "shared/platform/files.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace {

constexpr int kBanFormat = 1;
// So that the file stays within what can be read back.
constexpr size_t kLargestFile = size_t{1} << 20;

Verdict Banned(std::string_view who, const std::string& reason) {
  return Deny(Denial::kBanned, Format("{} is banned{}{}", who, reason.empty() ? "" : ": ", reason));
}

void CheckText(std::string_view what, const std::string& text, size_t most_bytes) {
  if (text.size() > most_bytes || !IsPlainText(text))
    throw std::runtime_error(Format("{} must be one line of at most {} bytes", what, most_bytes));
}

void ReadBan(const Field& field, BanList& bans) {
  Table table(field);
  const BanChange ban{table["address"].Text(), table["player"].Text(), table["reason"].Text()};
  table.Finish();
  if (ban.address.empty() && ban.player.empty()) field.Error("a ban needs 'address' or 'player'");
  try {
    ban.ApplyTo(bans);
  } catch (const std::runtime_error& error) {
    field.Error(error.what());
  }
}

std::string Entry(std::string_view key, const std::string& who, const std::string& reason) {
  // A JSON string is a TOML string too.
  const auto quoted = [](const std::string& text) { return nlohmann::json(text).dump(); };
  return Format("\n[[ban]]\n{} = {}\n", key, quoted(who)) +
         (reason.empty() ? "" : Format("reason = {}\n", quoted(reason)));
}

}  // namespace

Verdict BanList::Check(const Ip& ip, const std::string& player_id) const {
  // One search for each length of range that there is.
  for (auto next = addresses.begin(); next != addresses.end();
       next = addresses.lower_bound({next->first.bits + 1})) {
    const auto found = addresses.find(AddressRange::Around(ip, next->first.bits));
    if (found != addresses.end()) return Banned("this address", found->second);
  }
  const auto found = player_id.empty() ? players.end() : players.find(player_id);
  return found == players.end() ? Verdict() : Banned("this player", found->second);
}

void BanChange::ApplyTo(BanList& bans) const {
  CheckText("a reason", reason, BanList::kLongestReason);
  const std::string id = Compose(Trim(player));
  CheckText("an id", id, kLongestName);
  if (id.empty() && !player.empty()) throw std::runtime_error("an id cannot be blank");
  const auto change = [&](auto& list, const auto& who, const std::string& written) {
    if (!lifts) {
      list[who] = reason;
    } else if (list.erase(who) == 0) {
      throw std::runtime_error(Format("there is no ban of '{}'", written));
    }
  };
  if (!address.empty()) change(bans.addresses, AddressRange::Parse(address), address);
  if (!player.empty()) change(bans.players, id, player);
}

std::filesystem::path BanFile(const std::filesystem::path& state_folder) {
  return state_folder / "bans.toml";
}

BanList ReadBans(const std::filesystem::path& file) {
  BanList bans;
  if (!std::filesystem::exists(file)) return bans;
  Problems problems;
  if (const std::optional<Node> root = ReadToml(file, problems.StartOf(file.string()), problems)) {
    Table table(Field(*root, problems));
    if (table["format"].Whole(kBanFormat, {1, 1e6}) > kBanFormat)
      table["format"].Error("these bans are from a newer server");
    for (const Field& ban : table["ban"].Items()) ReadBan(ban, bans);
    table.Finish();
  }
  problems.ThrowIfAny();
  return bans;
}

BanList ChangeBans(const std::filesystem::path& file, const std::function<void(BanList&)>& change) {
  const FileLock lock(file.string() + ".lock", true);
  BanList bans = ReadBans(file);
  change(bans);
  std::string text = Format("format = {}\n", kBanFormat);
  for (const auto& [range, reason] : bans.addresses)
    text += Entry("address", range.ToString(), reason);
  for (const auto& [id, reason] : bans.players) text += Entry("player", id, reason);
  if (text.size() > kLargestFile)
    throw std::runtime_error("the bans would be over the limit of 1 MiB");
  ReplacePrivateFile(file, text);
  return bans;
}

}  // namespace statecraft
