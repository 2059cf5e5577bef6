// How machines and trees call the functions of their kind's scripts.

#include "server/actions/built_ins.h"

namespace statecraft {

namespace {

auto CallAction(Arguments& args) {
  args["name"].Required();
  return [function = args.Name("name", "function").value_or(0)](Entity& self) {
    return WorldOf(self).script_host()->RunAction(self, function);
  };
}

}  // namespace

void AddScriptWords(Registry& registry) {
  registry.AddAction("call", CallAction);
  registry.AddCondition(
      "call",
      [](Entity& self, int function) { return WorldOf(self).script_host()->Holds(self, function); },
      "function");
}

}  // namespace statecraft
