#pragma once

// Tiled's and Aseprite's files, as nodes. Each gives nothing, after reporting why, on a failure.

#include "shared/data/node.h"

namespace statecraft {

/// XML is taken to be Tiled's, and gives the nodes that its JSON would. `named_at` is where the
/// file was asked for.
std::optional<Node> ReadJsonOrXml(const std::filesystem::path& path, Place named_at,
                                  Problems& problems);

std::optional<Node> ParseJson(std::string text, Place file, Problems& problems);
std::optional<Node> ParseTiledXml(std::string_view text, Place file, Problems& problems);

}  // namespace statecraft
