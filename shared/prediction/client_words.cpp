#include "shared/prediction/client_words.h"

namespace statecraft {

namespace {

PredictionContext& PredictionOf(Character& self) {
  return static_cast<PredictionContext&>(self.context());
}

auto StandIn(Arguments& args) {
  for (int left = args[StandIns::kSlots].Whole(0, {0, 4096}); left > 0; --left) args.Memory();
  return [steers = args[StandIns::kSteers].Flag(false),
          loses = args[StandIns::kLoses].Flag(false)](Character& self) {
    if (loses) PredictionOf(self).lost = true;
    if (steers) PredictionOf(self).steered = true;
  };
}

// Null after an error, and then the action never runs.
const Parameter* OwnParameter(Arguments& args, std::string_view key) {
  args["who"];
  const Parameter* parameter = args.behaviour().FindParameter(Trim(args[key].Text()));
  if (parameter == nullptr) args[key].Expected("a parameter");
  return parameter;
}

auto SetOwn(Arguments& args) {
  using enum Parameter::Type;
  const Parameter* parameter = OwnParameter(args, "param");
  const bool flag =
      parameter != nullptr && (parameter->type == kBool || parameter->type == kTrigger);
  return [parameter, value = args.Value("value", flag ? ValueType::kBool : ValueType::kNumber)](
             Character& self) { parameter->Set(self, value(self)); };
}

auto AddToOwn(Arguments& args) {
  return [parameter = OwnParameter(args, "param"), amount = args.Number("amount", 1)](
             Character& self) { parameter->Add(self, amount(self)); };
}

auto SignalOwn(Arguments& args) {
  return [trigger = OwnParameter(args, "trigger")](Character& self) { trigger->Set(self, 1); };
}

}  // namespace

const CharacterRegistry& ClientWords() {
  static const CharacterRegistry words = [] {
    CharacterRegistry registry = LocalWords();
    registry.AddAction(StandIns::kAction, StandIn);
    registry.AddAction("set", SetOwn);
    registry.AddAction("add", AddToOwn);
    registry.AddAction("signal", SignalOwn);
    const auto told = [](Character& self, int index) {
      return PredictionOf(self).standing.told[index];
    };
    const auto unknown = [](Character& /*self*/) { return 0; };
    registry.AddCondition(StandIns::kTold[0], told, StandIns::kToldSort);
    registry.AddSense(StandIns::kTold[1], told, StandIns::kToldSort);
    registry.AddCondition(StandIns::kUnknown[0], unknown);
    registry.AddSense(StandIns::kUnknown[1], unknown);
    return registry;
  }();
  return words;
}

}  // namespace statecraft
