#include "server/game_tests/expectations.h"

#include <algorithm>
#include <cmath>

#include "server/lua/functions.h"
#include "server/lua/values.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

namespace {

bool IsTable(lua_State* lua, int index) {
  return lua_istable(lua, index) || DataAt(lua, index) != nullptr;
}

std::string Shown(lua_State* lua, int index) {
  return IsTable(lua, index) || lua_type(lua, index) == LUA_TSTRING ? ToJson(ValueAt(lua, index))
                                                                    : TextAt(lua, index);
}

bool AreEqual(lua_State* lua, int found, int wanted) {
  // Positions and speeds are floats.
  constexpr double kSlack = 1e-4;
  if (IsTable(lua, found) && IsTable(lua, wanted))
    return ValueAt(lua, found) == ValueAt(lua, wanted);
  if (lua_type(lua, found) == LUA_TNUMBER && lua_type(lua, wanted) == LUA_TNUMBER)
    return std::abs(lua_tonumber(lua, found) - lua_tonumber(lua, wanted)) <= kSlack;
  return lua_rawequal(lua, found, wanted) != 0;
}

bool Holds(lua_State* lua, std::string_view comparison) {
  if (comparison == "==" || comparison == "~=") return AreEqual(lua, 1, 3) == (comparison == "==");
  const bool less = comparison.starts_with('<');
  return lua_compare(lua, less ? 1 : 3, less ? 3 : 1,
                     comparison.ends_with('=') ? LUA_OPLE : LUA_OPLT) != 0;
}

}  // namespace

void CheckExpectation(lua_State* lua) {
  static const std::vector<std::string> comparisons = {"==", "~=", "<", "<=", ">", ">="};
  luaL_checkany(lua, 1);
  const int count = lua_gettop(lua);
  if (count == 1 && lua_toboolean(lua, 1) == 0)
    throw ScriptError(Format("expected it to hold, but found {}", Shown(lua, 1)));
  if (count == 2 && !AreEqual(lua, 1, 2))
    throw ScriptError(Format("expected {}, but found {}", Shown(lua, 2), Shown(lua, 1)));
  if (count < 3) return;
  const std::string_view comparison = TextArgument(lua, 2);
  if (!std::ranges::contains(comparisons, comparison))
    throw ScriptError(UnknownName("comparison", comparison, comparisons));
  if (!Holds(lua, comparison))
    throw ScriptError(
        Format("expected {} {}, but found {}", comparison, Shown(lua, 3), Shown(lua, 1)));
}

}  // namespace statecraft
