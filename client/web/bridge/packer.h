#pragma once

#include <string>
#include <vector>

#include "client/display/view.h"
#include "client/web/bridge/values.h"

namespace statecraft {

/// Lays out what changes every frame as rows of numbers, which cost far less than objects to hand
/// over. unpack.ts reads them. Each result lasts until the next call into the module.
class Packer {
 public:
  /// In the camera's pixels.
  Js Pack(const DrawList& list, const Camera& camera);
  Js Pack(const Catalog& catalog, std::span<const EntityPose> poses);

 private:
  template <typename... Numbers>
  void Put(Numbers... numbers) {
    (numbers_.push_back(static_cast<double>(numbers)), ...);
  }
  /// Text is in one string, with this after each piece.
  void PutText(std::string_view text) { text_.append(text).push_back('\0'); }
  void PutPaths(const DrawList& list, std::span<const DrawList::Path> paths, const Camera& camera);
  Js Result();

  std::vector<double> numbers_;
  std::string text_;
};

}  // namespace statecraft
