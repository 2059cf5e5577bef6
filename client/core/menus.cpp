#include "client/core/menus.h"

#include <algorithm>

#include "shared/base/text.h"

namespace statecraft {

std::vector<Menu> MenusOf(const Client& client) {
  const RemoteEntity* own = client.joined() ? client.replica().own() : nullptr;
  if (own == nullptr) return {};
  const NamedValues& contents = client.bulletin().ContentsOf(own->id);
  std::vector<Menu> menus;
  for (const auto& [name, show, command] : own->kind->contents) {
    const auto found = contents.find(name);
    if (found == contents.end()) continue;
    const Value& value = found->second;
    if (show == Show::kInventory) menus.push_back({show, name, "", command, OffersOf(show, value)});
    if (show == Show::kDialogue && !value.items().empty())
      menus.push_back({show, TextUnder(value, "speaker"), TextUnder(value, "text"), command,
                       OffersOf(show, value)});
  }
  return menus;
}

bool IsSentByMenu(const Catalog& catalog, const Catalog::Command& command) {
  return command.takes == Catalog::Command::Takes::kText &&
         std::ranges::any_of(catalog.kinds, [name = Fold(command.name)](const Catalog::Kind& kind) {
           return std::ranges::contains(kind.contents, name, &Catalog::Content::command);
         });
}

}  // namespace statecraft
