// Actions that change parameters, scores and teams, and that tell others.

#include "server/actions/built_ins.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data/values.h"
#include "shared/machine_compiler/parameters.h"

namespace statecraft {
namespace {

// The game's index of the parameter under `key`, which is of the sort `sort`. If the action is done
// to the entity itself, its own kind must have it.
size_t ReadParameter(Arguments& args, std::string_view key, std::string_view sort, Who who) {
  if (who.type != Who::Type::kSelf) args.NeedServer();
  const Field field = args[key].Required();
  if (!args.Name(key, sort)) return 0;
  const std::string name(Trim(field.Text()));
  if (who.type == Who::Type::kSelf && args.behaviour().FindParameter(name) == nullptr) {
    field.Error(Format("this kind has no parameter '{}'; add it to [params], or give 'who'", name));
  }
  return FindName(args.Names("parameter"), name).value_or(0);
}

bool IsFlag(Arguments& args) {
  const Field field = args["param"];
  const std::string name(field.Is(Node::Type::kText) ? Trim(field.node().text) : "");
  const Parameter* own = args.behaviour().FindParameter(name);
  if (own == nullptr) return FindName(args.Names("flag"), name).has_value();
  return own->type == Parameter::Type::kBool || own->type == Parameter::Type::kTrigger;
}

// Whoever has text or a table under that name gets it, if it is of the same type.
std::function<Status(Entity&)> SetContent(Arguments& args, const Recipients& whom,
                                          const std::string& name) {
  args.NeedServer();
  const Field field = args["value"].Required();
  const Parameter* own = args.behaviour().FindParameter(name);
  if (whom.who().type == Who::Type::kSelf && own == nullptr)
    args["param"].Expected("one of this kind's parameters");
  const Value value = own != nullptr ? ReadParameterValue(field, *own)
                      : field        ? ReadSoundValue(field)
                                     : Value();
  return [whom, key = Fold(name), value](Entity& self) {
    return whom.ForEach(self, [&](Entity& other) {
      const auto parameter = std::ranges::find(other.behaviour->parameters, key, &Parameter::key);
      if (parameter != other.behaviour->parameters.end() && parameter->Fits(value))
        other.Write(*parameter, value);
    });
  };
}

// Nothing if it names no text or table.
std::optional<std::string> ContentNamed(Arguments& args) {
  const Field field = args["param"];
  const std::string name(field.Is(Node::Type::kText) ? Trim(field.node().text) : "");
  const Parameter* own = args.behaviour().FindParameter(name);
  const bool is_content = own != nullptr ? own->is_content()
                                         : FindName(args.Names("content"), name) &&
                                               !FindName(args.Names("parameter"), name);
  return is_content ? std::optional(name) : std::nullopt;
}

std::function<Status(Entity&)> Set(Arguments& args) {
  const Recipients whom(args, Who::Type::kSelf);
  if (const std::optional<std::string> name = ContentNamed(args))
    return SetContent(args, whom, *name);
  return [whom, name = ReadParameter(args, "param", "parameter", whom.who()),
          value = args.Value("value", IsFlag(args) ? ValueType::kBool : ValueType::kNumber)](
             Entity& self) {
    return whom.ForEach(self, [name, to = value(self)](Entity& other) {
      if (const Parameter* parameter = other.behaviour->named[name]) parameter->Set(other, to);
    });
  };
}

auto Add(Arguments& args) {
  const Recipients whom(args, Who::Type::kSelf);
  if (IsFlag(args) || ContentNamed(args)) args["param"].Expected("an int or a float parameter");
  return [whom, name = ReadParameter(args, "param", "parameter", whom.who()),
          amount = args.Number("amount", 1)](Entity& self) {
    return whom.ForEach(
        self, [name, by = amount(self)](Entity& other) { AddToParameter(other, name, by); });
  };
}

auto Signal(Arguments& args) {
  const Recipients whom(args, Who::Type::kSelf);
  return [whom, name = ReadParameter(args, "trigger", "trigger", whom.who())](Entity& self) {
    return whom.ForEach(self, [&](Entity& other) {
      if (const Parameter* trigger = other.behaviour->named[name]) {
        trigger->Set(other, 1);
        other.call = self.body.feet;
      }
    });
  };
}

auto Score(Arguments& args) {
  return
      [whom = Recipients(args, Who::Type::kSelf), amount = args.Number("amount", 1)](Entity& self) {
        return whom.ForEach(self, [by = amount(self)](Entity& other) { other.AddScore(by); });
      };
}

auto JoinTeam(Arguments& args) {
  args["team"].Required();
  return [whom = Recipients(args, Who::Type::kSelf),
          team = args.Name("team", "team").value_or(0)](Entity& self) {
    return whom.ForEach(self, [&](Entity& other) { WorldOf(other).SetTeam(other, team); });
  };
}

}  // namespace

void AddValueActions(Registry& registry) {
  registry.AddAction("set", Set);
  registry.AddAction("add", Add);
  registry.AddAction("signal", Signal);
  for (const char* on_itself : {"set", "add", "signal"}) registry.MarkLocal(on_itself);
  registry.AddAction("score", Score);
  registry.AddAction("join_team", JoinTeam);
}

}  // namespace statecraft
