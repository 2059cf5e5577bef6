#pragma once

#include <cstdint>
#include <vector>

#include "shared/data/field.h"

namespace statecraft {

/// The `count` global tile ids in the `data` of a layer or a chunk, in whatever encoding and
/// compression `layer` names. Empty, after reporting why, if there are not exactly that many.
std::vector<uint32_t> ReadCells(const Field& data, const Field& layer, size_t count);

}  // namespace statecraft
