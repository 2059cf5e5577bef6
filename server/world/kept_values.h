// The parameters that outlive a character.
#pragma once

#include <string_view>
#include <vector>

#include "server/world/entity.h"
#include "shared/base/named_values.h"

namespace statecraft {

/// What goes from one character to the next, whatever their kinds and maps.
///
/// A saved parameter is only a view of the saved value: rounded to its type, found under a former
/// name, or its starting value if there is none. So a saved value changes only when the game moves
/// the parameter away from what it was given.
class KeptValues {
 public:
  /// Call when the character that was last given them is about to go.
  void TakeFrom(const Entity& entity);
  void GiveTo(Entity& entity);
  /// Call after each step, with that character.
  void NoteChanges(const Entity& character);
  /// Puts what the store has in place of the saved values. `character` may be null.
  void Restore(const NamedValues& stored, Entity* character);
  /// Drops all but the saved values.
  void StartAnew();

  bool HasSaved(const Parameter& parameter) const;
  /// The saved values that are not as `stored` has them. `character` may be null.
  NamedValues Unsaved(const Entity* character, const NamedValues& stored) const;

 private:
  /// A saved parameter of the present character, as it was last seen.
  struct Watched {
    const Parameter* parameter = nullptr;
    Slot slot = 0;
    double value = 0;
  };

  void NoteRenaming(const Parameter& parameter, const Behaviour& behaviour,
                    const NamedValues::value_type& source);

  NamedValues kept_;
  /// With all that the store had, even under names that the game no longer uses.
  NamedValues saved_;
  /// What earlier characters had in their saved parameters, for those with no saved value.
  NamedValues carried_;
  std::vector<Watched> watched_;
  int32_t score_ = 0;
  bool restored_ = false;
};

/// Whether a saved name is a note such as "coins<gold", which says that the player's `coins` are
/// saved as `gold`. It lets a later version of the game drop `renamed_from`, or rename them again.
inline bool IsRenamingNote(std::string_view name) { return name.contains('<'); }

}  // namespace statecraft
