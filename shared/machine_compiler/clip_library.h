#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "shared/data/field.h"
#include "shared/machine/behaviour.h"
#include "shared/motion/sheet_clip.h"

namespace statecraft {

/// The clips that a kind's states can name: its sheet's tags, and its own `clips` table.
class ClipLibrary {
 public:
  /// A clip for every facing, with its length.
  struct Entry {
    Animation::Point point;
    bool one_shot = false;
  };

  /// Reads `clips` and `faces`, and fills Behaviour::clips. If the sheet could not be read, names
  /// are taken on trust, as each would otherwise be one more error.
  ClipLibrary(Table& kind, std::span<const SheetClip> tags, bool sheet_failed,
              Behaviour& behaviour);

  /// Reports a name that is unknown at `where`.
  Entry Find(std::string_view name, const Field& where) const;

 private:
  using ByFacing = std::array<std::optional<uint16_t>, kFacings>;

  uint16_t AddClip(const SheetClip& clip);
  void ReadDeclared(const Field& field);
  void AddSuffixedSets();
  void AddEntry(const std::string& name, const ByFacing& given, bool replace);

  Behaviour& behaviour_;
  bool trusting_;
  uint8_t art_facing_ = kFacingRight;
  std::vector<bool> one_shot_;
  std::map<std::string, Entry> entries_;
  std::vector<std::string> names_;
};

}  // namespace statecraft
