#pragma once

#include <string>
#include <vector>

#include "client/replica/catalog.h"
#include "proto/scenery.pb.h"

namespace statecraft {

/// Expands the first of a client's assets, and checks it and the images' headers against the
/// catalog, so that every index in it is in range and every number sane. Throws std::runtime_error.
wire::Scenery DecodeScenery(const Catalog& catalog, const std::vector<std::string>& assets);

}  // namespace statecraft
