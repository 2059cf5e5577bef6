#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/arena.h"

namespace statecraft {

/// A game whose player has the script `p.lua`, and calls its function `act` on each jump.
inline TestGame Scripted(const std::string& script, const std::string& more = "") {
  return {.settings =
              "name = 'test'\nbuttons = ['jump', 'attack']\ncommands = { say = { takes = 'text' }, "
              "bet = { takes = 'int', range = [1, 9] } }",
          .kinds = {{"player", more + R"toml(
            hp = 100
            script = "p.lua"
            params.gold = { value = 10, save = true }
            params.note = { type = "text", share = "everyone", save = true }
            params.bag = { type = "table", share = "owner", save = true }
            states.a.step = [{ do = "call", name = "act", when = "pressed(jump)" }])toml"}},
          .files = {{"p.lua", script}}};
}

/// The body of `act` starts on line 2.
inline std::string Acting(const std::string& body) {
  return "return { act = function(self)\n" + body + "\nend }";
}

inline std::vector<std::string> NotesOf(Simulation& room) {
  std::vector<std::string> texts;
  for (const ScriptNote& note : room.TakeScriptNotes()) texts.push_back(note.text);
  return texts;
}

inline std::vector<std::string> Act(Arena& arena) {
  arena.Tap("jump");
  arena.Step();
  return NotesOf(arena.room());
}

inline std::string ContentOf(const Entity& entity, std::string_view parameter) {
  return ToText(entity.Read(*entity.behaviour->FindParameter(parameter)));
}

}  // namespace statecraft
