#pragma once

#include <functional>

#include "server/saves/save_backend.h"

namespace statecraft {

/// What a player's record is to be, given the one in the store and the one that is brought.
using SaveEdit = std::function<SaveRecord(const SaveRecord& stored, const SaveRecord& brought)>;

struct EditedSaves {
  size_t changed = 0;
  /// What was brought for players who are on a server, and were left as they are.
  SaveRecords busy;
};

/// Edits the record of each player in `brought`, as that player's one writer.
EditedSaves EditSaves(SaveBackend& backend, const SaveRecords& brought, const SaveEdit& edit);

}  // namespace statecraft
