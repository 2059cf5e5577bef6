#include "server/saves/save_editing.h"

#include <ranges>

namespace statecraft {

EditedSaves EditSaves(SaveBackend& backend, const SaveRecords& brought, const SaveEdit& edit) {
  constexpr size_t kBatch = 1000;
  EditedSaves outcome;
  const SaveBackend::Players all = PlayersOf(brought);
  for (size_t first = 0; first < all.size(); first += kBatch) {
    backend.Check();
    SaveRecords due = backend.Read(std::ranges::to<SaveBackend::Players>(
        all | std::views::drop(first) | std::views::take(kBatch)));
    std::erase_if(
        due, [&](const auto& it) { return edit(it.second, brought.at(it.first)) == it.second; });
    if (due.empty()) continue;

    SaveRecords taken = backend.Take(PlayersOf(due), false);
    for (auto& [id, record] : taken) record = edit(record, brought.at(id));
    for (const std::string& id : backend.Write(taken)) taken.erase(id);
    backend.Release(PlayersOf(taken));
    outcome.changed += taken.size();
    for (const auto& [id, record] : due) {
      if (!taken.contains(id)) outcome.busy[id] = brought.at(id);
    }
  }
  return outcome;
}

}  // namespace statecraft
