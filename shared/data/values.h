#pragma once

#include "shared/base/value.h"
#include "shared/data/field.h"

namespace statecraft {

/// Whatever the field holds, of any size.
Value ReadValue(const Field& field);
/// The same, within the limits of a parameter.
Value ReadSoundValue(const Field& field);

/// The node that a file would give for `value`, under `name`.
Node NodeOf(const Value& value, const std::string& name, Place place);

}  // namespace statecraft
