#include "shared/machine/behaviour.h"

#include "shared/base/text.h"

namespace statecraft {

double Parameter::Coerce(double value) const {
  if (std::isnan(value)) return 0;
  switch (type) {
    case Type::kBool:
    case Type::kTrigger:
      return value != 0 ? 1 : 0;
    case Type::kInt:
      return std::round(std::clamp(value, -kLargestValue, kLargestValue));
    case Type::kCooldown:
    case Type::kText:
    case Type::kTable:
      return std::round(std::clamp<double>(value, -INT32_MAX, INT32_MAX));
    case Type::kFloat:
      break;
  }
  return std::clamp(value, -kLargestValue, kLargestValue);
}

bool Parameter::Fits(const Value& value) const {
  if (type == Type::kText) return value.type() == Value::Type::kText;
  return type == Type::kTable ? value.has_items() : value.is_scalar();
}

Value Parameter::Convert(const Value& value) const {
  if (!Fits(value)) return initial;
  return is_content() ? value : Coerce(value.number());
}

const Parameter* Behaviour::FindParameter(std::string_view name) const {
  auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found == parameters.end()) {
    found = std::ranges::find(parameters, Fold(name),
                              [](const Parameter& parameter) { return Fold(parameter.name); });
  }
  return found == parameters.end() ? nullptr : &*found;
}

std::optional<StateRef> Behaviour::FindState(std::string_view name) const {
  const std::string wanted = Fold(name);
  for (const auto key : {&State::path, &State::name}) {
    for (size_t layer = 0; layer < layers.size(); ++layer) {
      for (const State& state : layers[layer].states) {
        if (Fold(state.*key) == wanted)
          return StateRef{static_cast<uint16_t>(layer), state.index()};
      }
    }
  }
  return std::nullopt;
}

}  // namespace statecraft
