#include "server/behaviour/behaviour.h"

#include "shared/base/text.h"

namespace statecraft {

double Parameter::Coerce(double value) const {
  if (std::isnan(value)) return 0;
  switch (type) {
    case Type::kBool:
    case Type::kTrigger:
      return value != 0 ? 1 : 0;
    case Type::kInt:
    case Type::kCooldown:
      return std::round(std::clamp<double>(value, -INT32_MAX, INT32_MAX));
    case Type::kFloat:
      break;
  }
  return std::clamp(value, -kLargestValue, kLargestValue);
}

const Parameter* Behaviour::FindParameter(std::string_view name) const {
  auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found == parameters.end()) {
    found = std::ranges::find(parameters, Fold(name),
                              [](const Parameter& parameter) { return Fold(parameter.name); });
  }
  return found == parameters.end() ? nullptr : &*found;
}

}  // namespace statecraft
