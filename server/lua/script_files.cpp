#include "server/lua/script_files.h"

#include <algorithm>
#include <memory>
#include <ranges>
#include <tuple>

#include "server/lua/functions.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data_file/data_file.h"

namespace statecraft {

namespace {

constexpr size_t kLargestSource = 1 << 20;
constexpr size_t kMostScriptFiles = 1024;

// Whether the text after a backslash stands for the character 0.
bool EscapesZero(std::string_view text) {
  const std::string_view digits =
      text.substr(0, std::min<size_t>(text.find_first_not_of("0123456789"), 3));
  if (!digits.empty()) return digits.find_first_not_of('0') == std::string::npos;
  if (text.starts_with("u{0"))
    return text.substr(std::min(text.find_first_not_of('0', 2), text.size())).starts_with('}');
  return text.starts_with("x00");
}

void CheckSource(std::string_view source, const std::string& file) {
  if (source.contains('\0'))
    throw ScriptError(file + ":1: this is not UTF-8 text; save it as UTF-8");
  for (int number = 1; const auto piece : std::views::split(source, '\n')) {
    std::string line(std::from_range, piece);
    std::erase_if(line, [](char it) { return it == '\t' || it == '\r' || it == '\f'; });
    if (!IsPlainText(line))
      throw ScriptError(Format("{}:{}: this is not UTF-8 text; save it as UTF-8", file, number));
    for (size_t at = line.find('\\'); at != std::string::npos; at = line.find('\\', at + 2)) {
      if (EscapesZero(std::string_view(line).substr(at + 1)))
        throw ScriptError(Format("{}:{}: a string cannot hold the character 0", file, number));
    }
    ++number;
  }
}

std::string CompileSource(std::string_view source, const std::string& file) {
  const std::unique_ptr<lua_State, void (*)(lua_State*)> lua(luaL_newstate(), lua_close);
  if (!lua) throw std::bad_alloc();
  if (luaL_loadbufferx(lua.get(), source.data(), source.size(), ("@" + file).c_str(), "t") !=
      LUA_OK)
    throw ScriptError(lua_tostring(lua.get(), -1));
  std::string code;
  const auto append = [](lua_State* /*lua*/, const void* bytes, size_t size, void* out) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
    return 0;
  };
  lua_dump(lua.get(), append, &code, 0);
  return code;
}

}  // namespace

std::string ScriptPath(std::string file) {
  std::ranges::replace(file, '\\', '/');
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  if (!IsPlainText(file) || !Fold(file).ends_with(".lua") || path.is_absolute() ||
      *path.begin() == "..")
    throw ScriptError(Format("'{}' must be a .lua file inside the game's folder", file));
  return path.generic_string();
}

std::string_view ScriptFiles::CodeOf(const std::string& file) {
  if (const auto found = code_.find(file); found != code_.end()) return found->second;
  if (code_.size() == kMostScriptFiles)
    throw ScriptError(Format("a game has at most {} scripts", kMostScriptFiles));
  // Whoever asked for the file is told, in place of `problems_`.
  Problems reading;
  const std::optional<std::string> text =
      ReadContentFile(folder_ / file, kLargestSource, reading.StartOf(""), reading);
  problems_.paths().insert(folder_ / file);
  if (!text) throw ScriptError(reading.Lines()[0].substr(std::string_view(":1: ").size()));
  if (problems_.contents()) problems_.contents()->emplace(folder_ / file, *text);
  CheckSource(WithoutMark(*text), file);
  return code_[file] = CompileSource(Compose(WithoutMark(*text)), file);
}

Place ScriptFiles::PlaceOf(const ScriptFailure& failure, Place fallback) {
  if (failure.file.empty()) return fallback;
  return {problems_.StartOf((folder_ / failure.file).string()).file, failure.line};
}

std::optional<ScriptFailure> ListFunctions(Sandbox& sandbox, const std::string& file,
                                           std::vector<ScriptFunction>& functions) {
  const std::optional<ScriptFailure> failure =
      sandbox.Run(Sandbox::kWorkPerCall, [&](lua_State* lua) {
        sandbox.PushModule(ScriptPath(file));
        for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
          if (lua_type(lua, -2) != LUA_TSTRING || !lua_isfunction(lua, -1)) continue;
          lua_Debug about{};
          lua_pushvalue(lua, -1);
          lua_getinfo(lua, ">S", &about);
          functions.push_back(
              {ScriptPath(file), std::max(about.linedefined, 1), lua_tostring(lua, -2)});
        }
      });
  std::ranges::sort(functions, {},
                    [](const ScriptFunction& it) { return std::tie(it.line, it.name); });
  return failure;
}

void PushFunction(lua_State* lua, const ScriptFunction& function) {
  Sandbox::Of(lua).PushModule(function.file);
  lua_getfield(lua, -1, function.name.c_str());
  lua_remove(lua, -2);
}

}  // namespace statecraft
