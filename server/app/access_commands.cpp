// The subcommands that say who may join.

#include <stdexcept>

#include "server/access/bans.h"
#include "server/access/identity.h"
#include "server/app/commands.h"
#include "shared/base/format.h"
#include "shared/platform/files.h"
#include "shared/program/secrets.h"
#include "shared/token/token.h"

namespace statecraft {

int PrintToken(const TokenOptions& options) {
  const std::string secret = ReadTokenSecret(options.secret_file);
  if (secret.empty())
    throw std::runtime_error("give --token-secret-file, or set STATECRAFT_TOKEN_SECRET");
  Print("{}\n", MintToken({options.player, options.room, UnixSeconds() + options.seconds}, secret));
  return 0;
}

int Ban(const std::string& state_folder, const BanChange& change) {
  const std::filesystem::path file = BanFile(StateFolder(state_folder));
  const bool lists = change.address.empty() && change.player.empty();
  const BanList bans =
      lists ? ReadBans(file) : ChangeBans(file, [&](BanList& it) { change.ApplyTo(it); });
  for (const auto& [range, reason] : bans.addresses)
    Print("address\t{}\t{}\n", range.ToString(), reason);
  for (const auto& [id, reason] : bans.players) Print("player\t{}\t{}\n", id, reason);
  return 0;
}

int PrintKey(const std::string& state_folder) {
  Print("{}\n", ToHex(LoadIdentity(StateFolder(state_folder)).published));
  return 0;
}

}  // namespace statecraft
