#include "server/admin/overload.h"

#include <algorithm>
#include <functional>

#include "shared/base/format.h"

namespace statecraft {

Overload::Overload(const Directory& directory) {
  const Directory::Occupancy occupancy = directory.occupancy();
  std::vector<RoomListing> rooms = directory.List(true);
  std::ranges::sort(rooms, std::greater(), &RoomListing::load);
  if (occupancy.shortage != Directory::Shortage::kNone) {
    shortage =
        Format("the server has no {} for more rooms, with {} players in {}",
               occupancy.shortage == Directory::Shortage::kMemory ? "memory" : "processor time",
               occupancy.players, occupancy.rooms);
    if (!rooms.empty())
      shortage += Format("; the costliest is '{}', at {:.1f}% of a core", rooms[0].name,
                         rooms[0].load * 100);
  }
  for (RoomListing& room : rooms) {
    if (room.slowed && ++slowed_count <= kMostNamed) slowed.push_back(std::move(room));
  }
}

}  // namespace statecraft
