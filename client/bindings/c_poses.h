#pragma once

#include "client/bindings/statecraft.h"
#include "client/core/scene.h"

namespace statecraft {

sc_layer ToC(const LayerPose& pose) noexcept;
sc_entity ToC(const EntityPose& pose) noexcept;

}  // namespace statecraft
