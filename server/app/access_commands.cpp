// The subcommands that say who may join.
#include <fmt/format.h>

#include <stdexcept>

#include "server/app/commands.h"
#include "server/app/serve_options.h"
#include "server/host/bans.h"
#include "server/host/identity.h"
#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/token/token.h"

namespace statecraft {

int PrintToken(const TokenOptions& options) {
  const std::string secret = ReadTokenSecret(options.secret_file);
  if (secret.empty())
    throw std::runtime_error("give --token-secret-file, or set STATECRAFT_TOKEN_SECRET");
  fmt::print("{}\n",
             MintToken({options.player, options.room, UnixSeconds() + options.seconds}, secret));
  return 0;
}

int Ban(const BanOptions& options) {
  const std::filesystem::path file = BanFile(StateFolder(options.state_folder));
  const auto change = [&](auto& bans, const auto& who, const std::string& written) {
    if (!options.remove) {
      bans[who] = options.reason;
    } else if (bans.erase(who) == 0) {
      throw std::runtime_error(fmt::format("there is no ban of '{}'", Printable(written)));
    }
  };
  const auto change_both = [&](BanList& bans) {
    if (!options.address.empty())
      change(bans.addresses, AddressRange::Parse(options.address), options.address);
    if (!options.player.empty())
      change(bans.players, Compose(Trim(options.player)), options.player);
  };
  const BanList bans = options.address.empty() && options.player.empty()
                           ? ReadBans(file)
                           : ChangeBans(file, change_both);
  for (const auto& [range, reason] : bans.addresses)
    fmt::print("address\t{}\t{}\n", range.ToString(), reason);
  for (const auto& [id, reason] : bans.players)
    fmt::print("player\t{}\t{}\n", Printable(id), reason);
  return 0;
}

int PrintKey(const std::string& state_folder) {
  fmt::print("{}\n", ToHex(LoadIdentity(StateFolder(state_folder)).published));
  return 0;
}

}  // namespace statecraft
