#pragma once

#include <functional>

#include "shared/base/random.h"

namespace statecraft {

/// Checks `holds` with generators from `cases` seeds, the same on every run. On a failure it
/// reports the seed and stops. STATECRAFT_SEEDS gives another number of cases, and
/// STATECRAFT_SEED runs one that was reported.
void ForAllSeeds(int cases, const std::function<void(Random& random)>& holds);

}  // namespace statecraft
