#pragma once

#include "client/core/asset_store.h"

namespace statecraft {

/// The store that keeps each asset in a file, named by its hash, in the cache's folder.
AssetStore& DiskAssets();

}  // namespace statecraft
