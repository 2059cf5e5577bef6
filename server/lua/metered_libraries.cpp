// Lua's own libraries run without counting instructions, so each call pays beforehand.
#include <algorithm>
#include <array>
#include <cmath>

#include "server/lua/functions.h"
#include "server/lua/library.h"
#include "server/lua/pattern_cost.h"

namespace statecraft {

namespace {

// The most work that a call with the arguments on the stack can do, beyond reading its strings.
using Cost = double (*)(lua_State* lua);

double SizeAt(lua_State* lua, int index) {
  return lua_type(lua, index) == LUA_TSTRING ? static_cast<double>(lua_rawlen(lua, index)) : 0;
}

double LengthAt(lua_State* lua, int index) { return static_cast<double>(luaL_len(lua, index)); }

double NumberOr(lua_State* lua, int index, double fallback) {
  return lua_isnoneornil(lua, index) ? fallback : luaL_checknumber(lua, index);
}

double MatchCost(lua_State* lua) {
  return MostMatchWork(TextArgument(lua, 1), TextArgument(lua, 2));
}

double FindCost(lua_State* lua) {
  return lua_toboolean(lua, 4) != 0 ? SizeAt(lua, 1) * (1 + SizeAt(lua, 2)) / 64 : MatchCost(lua);
}

// To gmatch, "^" is no anchor.
double EachMatchCost(lua_State* lua) {
  return MatchCost(lua) * (TextArgument(lua, 2).starts_with('^') ? 1 + SizeAt(lua, 1) : 1);
}

double ReplaceCost(lua_State* lua) {
  return MatchCost(lua) + (1 + SizeAt(lua, 1)) * (1 + SizeAt(lua, 3) / 16);
}

double RepeatCost(lua_State* lua) {
  return NumberOr(lua, 2, 0) * (1 + SizeAt(lua, 1) + SizeAt(lua, 3)) / 8;
}

double PerByteCost(lua_State* lua) { return SizeAt(lua, 1); }

double BytesCost(lua_State* lua) { return lua_isnoneornil(lua, 3) ? 0 : SizeAt(lua, 1); }

double FormatCost(lua_State* lua) {
  // Their addresses vary from run to run.
  for (int i = 2; i <= lua_gettop(lua); ++i)
    luaL_argexpected(lua, lua_type(lua, i) < LUA_TTABLE && !lua_islightuserdata(lua, i), i,
                     "number, boolean or string");
  const std::string_view format = TextArgument(lua, 1);
  for (size_t at = format.find('%'); at < format.size(); at = format.find('%', at + 1)) {
    at = std::min(format.find_first_not_of("-+ #0123456789.", at + 1), format.size() - 1);
    luaL_argcheck(lua, format[at] != 'p', 1, "'%p' is not allowed");
  }
  return 50.0 * lua_gettop(lua);
}

double ConcatCost(lua_State* lua) {
  const auto length = static_cast<lua_Integer>(LengthAt(lua, 1));
  const lua_Integer last = luaL_optinteger(lua, 4, length);
  double bytes = 0;
  for (lua_Integer i = luaL_optinteger(lua, 3, 1); i <= last && i < LUA_MAXINTEGER; ++i) {
    Sandbox::Of(lua).Charge(4);
    const bool missing = lua_geti(lua, 1, i) == LUA_TNIL;
    bytes += SizeAt(lua, -1) + SizeAt(lua, 2);
    lua_pop(lua, 1);
    if (missing) break;
  }
  return bytes / 8;
}

double InsertCost(lua_State* lua) { return lua_gettop(lua) > 2 ? LengthAt(lua, 1) : 0; }
double RemoveCost(lua_State* lua) { return lua_gettop(lua) > 1 ? LengthAt(lua, 1) : 0; }

double SpanCost(lua_State* lua) {
  const double first = NumberOr(lua, 2, 1);
  const double last = NumberOr(lua, 3, LengthAt(lua, 1));
  // The margin is for integers that a double rounds.
  return 2 * (last - first) + (std::abs(first) + std::abs(last)) / 0x1p40;
}

struct Metered {
  const char* library;
  const char* name;
  Cost cost = nullptr;
};

constexpr std::array kMetered = std::to_array<Metered>({
    {"_G", "tonumber", PerByteCost},
    {"_G", "select"},
    {"string", "byte", BytesCost},
    {"string", "char"},
    {"string", "find", FindCost},
    {"string", "format", FormatCost},
    {"string", "gmatch", EachMatchCost},
    {"string", "gsub", ReplaceCost},
    {"string", "len"},
    {"string", "lower"},
    {"string", "match", MatchCost},
    {"string", "rep", RepeatCost},
    {"string", "reverse"},
    {"string", "sub"},
    {"string", "upper"},
    {"table", "concat", ConcatCost},
    {"table", "insert", InsertCost},
    {"table", "move", SpanCost},
    {"table", "pack"},
    {"table", "remove", RemoveCost},
    {"table", "unpack", SpanCost},
    {"utf8", "char"},
    {"utf8", "codepoint", BytesCost},
    {"utf8", "len", PerByteCost},
    {"utf8", "offset", PerByteCost},
});

// Its upvalues are Lua's own function, and an index into kMetered or else nil.
int CallMetered(lua_State* lua) {
  const int count = lua_gettop(lua);
  double work = count;
  for (int i = 1; i <= count; ++i) work += SizeAt(lua, i) / 8;
  if (!lua_isnil(lua, lua_upvalueindex(2))) {
    if (const Cost cost = kMetered[lua_tointeger(lua, lua_upvalueindex(2))].cost)
      work += std::max(cost(lua), 0.0);
  }
  Sandbox::Of(lua).Charge(static_cast<int64_t>(work < 1e15 ? work : 1e15));
  const int results = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  Sandbox::Of(lua).Charge(results);
  // Comparing strings takes a call for each such byte, which no count would see.
  if (results > 0 && lua_type(lua, -results) == LUA_TSTRING &&
      TextArgument(lua, -results).contains('\0'))
    throw ScriptError("a string cannot hold the character 0");
  return results;
}

// Pushes a table of what Lua's own library has.
void PushOriginal(lua_State* lua, lua_CFunction open) {
  lua_pushcfunction(lua, open);
  lua_call(lua, 0, 1);
}

// Pushes a table of the functions in kMetered.
void PushMetered(lua_State* lua, std::string_view library, lua_CFunction open) {
  lua_newtable(lua);
  PushOriginal(lua, open);
  for (lua_Integer index = 0; const Metered& it : kMetered) {
    if (++index; it.library != library) continue;
    lua_getfield(lua, -1, it.name);
    lua_pushinteger(lua, index - 1);
    lua_pushcclosure(lua, Callable<CallMetered>, 2);
    lua_setfield(lua, -3, it.name);
  }
  lua_pop(lua, 1);
}

void OpenBase(lua_State* lua) {
  // Lua's own goes into the globals, which are then replaced.
  PushMetered(lua, "_G", luaopen_base);
  for (const char* name : {"assert", "error", "ipairs"}) {
    lua_getglobal(lua, name);
    lua_setfield(lua, -2, name);
  }
  lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
}

// Its functions are quick, but for reading a long string as a number.
void OpenMath(lua_State* lua) {
  PushOriginal(lua, luaopen_math);
  for (const char* name : {"random", "randomseed"}) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    if (!lua_isfunction(lua, -1)) continue;
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    lua_pushnil(lua);
    lua_pushcclosure(lua, Callable<CallMetered>, 2);
    lua_rawset(lua, -5);
  }
  lua_setglobal(lua, "math");
}

}  // namespace

void OpenMeteredLibraries(lua_State* lua) {
  OpenBase(lua);
  OpenMath(lua);
  for (const auto& [name, open] :
       {luaL_Reg{"string", luaopen_string}, luaL_Reg{"table", luaopen_table},
        luaL_Reg{"utf8", luaopen_utf8}}) {
    PushMetered(lua, name, open);
    lua_setglobal(lua, name);
  }
  // Strings have these methods, and do no arithmetic.
  lua_pushliteral(lua, "");
  lua_newtable(lua);
  lua_getglobal(lua, "string");
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

}  // namespace statecraft
