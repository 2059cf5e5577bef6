#include "server/game/script_loader.h"

#include <algorithm>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data/values.h"
#include "shared/data_file/data_file.h"

namespace statecraft {

namespace {

Value ReadData(const std::filesystem::path& folder, Place start, Problems& problems) {
  constexpr size_t kMostDataFiles = 256;
  std::vector<Value::Member> tables;
  for (const auto& [name, path] : ListFiles(folder, ".toml", start, problems)) {
    if (tables.size() == kMostDataFiles) {
      problems.Error(start, Format("{} holds at most {} files", folder.string(), kMostDataFiles));
      break;
    }
    if (const std::optional<Node> root = ReadToml(path, start, problems))
      tables.emplace_back(name, ReadValue(Field(*root, problems)));
  }
  return Value::Table(std::move(tables));
}

}  // namespace

ScriptLoader::ScriptLoader(const std::filesystem::path& folder, Place start, Problems& problems)
    : problems_(problems),
      scripts_(
          std::make_shared<Scripts>(Scripts{.data = ReadData(folder / "data", start, problems)})),
      files_(folder, problems),
      sandbox_(files_.finder(), scripts_->data) {}

const std::vector<uint32_t>& ScriptLoader::FunctionsOf(const std::string& file, Place named_at) {
  const auto [entry, is_new] = functions_.try_emplace(file);
  if (!is_new) return entry->second;
  std::vector<ScriptFunction> functions;
  if (const std::optional<ScriptFailure> failure = ListFunctions(sandbox_, file, functions))
    problems_.Error(files_.PlaceOf(*failure, named_at), failure->message);
  for (ScriptFunction& function : functions) {
    if (Fold(function.name).starts_with("on_") && !FindName(HandlerNames(), function.name))
      problems_.Error(files_.PlaceOf({function.file, function.line}, named_at),
                      UnknownName("handler", function.name, HandlerNames()));
    entry->second.push_back(scripts_->functions.size());
    scripts_->functions.push_back(std::move(function));
  }
  return entry->second;
}

std::vector<std::string> ScriptLoader::AddKind(const KindFile& kind) {
  KindScripts& part = scripts_->kinds.emplace_back();
  std::vector<std::string> names;
  std::map<std::string, size_t> positions;
  for (const auto& [file, place] : kind.scripts) {
    for (const uint32_t function : FunctionsOf(file, place)) {
      const std::string& name = scripts_->functions[function].name;
      if (const std::optional<size_t> handler = FindName(HandlerNames(), name)) {
        std::vector<uint32_t>& list = part.handlers[*handler];
        if (!std::ranges::contains(list, function)) list.push_back(function);
      } else if (const auto [at, is_new] = positions.try_emplace(Fold(name), names.size());
                 is_new) {
        names.push_back(name);
        part.callable.push_back(function);
      } else {
        part.callable[at->second] = function;
      }
    }
  }
  return names;
}

std::shared_ptr<const Scripts> ScriptLoader::Finish(const Vocabulary& vocabulary,
                                                    const NameLists& names) {
  scripts_->code = files_.code();
  scripts_->vocabulary = vocabulary;
  scripts_->names = names;
  return scripts_;
}

}  // namespace statecraft
