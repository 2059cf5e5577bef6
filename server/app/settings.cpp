#include "server/app/settings.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cctype>
#include <deque>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data/field.h"
#include "shared/data_file/data_file.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

// Empty for those that are no settings.
std::string KeyOf(const CLI::Option& option) {
  std::string key = Fold(option.get_single_name());
  std::ranges::replace(key, '-', '_');
  const bool positional = option.get_lnames().empty();
  return key == "help" || key == "version" || key == "config" || (positional && key != "game")
             ? ""
             : key;
}

std::string VariableOf(std::string key) {
  std::ranges::transform(key, key.begin(), [](uint8_t c) { return std::toupper(c); });
  return "STATECRAFT_" + key;
}

// Returns what is wrong with them.
std::string Give(CLI::Option& option, const std::vector<std::string>& values) {
  try {
    option.add_result(values)->run_callback();
    return "";
  } catch (const CLI::Error& error) {
    return error.what();
  }
}

std::vector<std::string> ValuesOf(const Field& field, const CLI::Option& option,
                                  const std::filesystem::path& folder) {
  std::vector<std::string> values;
  for (const Field& item : field.Items()) {
    if (item.Is(Node::Type::kFlag)) {
      values.emplace_back(item.Flag(false) ? "true" : "false");
    } else if (item.Is(Node::Type::kNumber)) {
      const double number = item.node().number;
      if (std::abs(number) > 0x1p53) item.Error("put so large a number in quotes");
      values.push_back(Format("{:.17g}", number));
    } else {
      const std::string text = item.Text();
      const std::string type = option.get_type_name();
      const bool is_path =
          type == "FILE" || type == "DIR" || (KeyOf(option) == "game" && exists(folder / text));
      values.push_back(is_path && !text.empty() ? (folder / text).string() : text);
    }
  }
  return values;
}

}  // namespace

void ApplySettings(CLI::App& command, const CLI::App& whole, const std::string& file) {
  Problems problems;
  std::optional<Node> root = file.empty() ? Node{.type = Node::Type::kTable}
                                          : ReadToml(file, problems.StartOf(file), problems);
  problems.ThrowIfAny();
  // As the options are spelt.
  for (Node& member : root->children) std::ranges::replace(member.key, '-', '_');
  Table table(Field(*root, problems));
  std::deque<std::string> keys;
  std::set<std::string> unset;
  for (const CLI::Option* option : whole.get_options()) {
    if (KeyOf(*option).empty()) continue;
    table[keys.emplace_back(KeyOf(*option))];
    if (option->count() == 0) unset.insert(keys.back());
  }
  table.Finish();

  for (CLI::Option* option : command.get_options()) {
    const std::string& key = keys.emplace_back(KeyOf(*option));
    if (key.empty() || option->count() > 0 || !unset.contains(key)) continue;
    const std::string value = Environment(VariableOf(key));
    // Kubernetes sets NAME_PORT=udp://... in every pod, for each Service.
    const bool service_link = key.ends_with("port") && value.contains("://");
    if (!value.empty() && !service_link) {
      if (const std::string fault = Give(*option, {value}); !fault.empty())
        throw std::runtime_error(VariableOf(key) + ": " + fault);
    } else if (const Field field = table[key]) {
      const std::vector<std::string> values =
          ValuesOf(field, *option, std::filesystem::path(file).parent_path());
      if (const std::string fault = values.empty() ? "" : Give(*option, values); !fault.empty())
        field.Error(fault);
    }
  }
  problems.ThrowIfAny();
}

}  // namespace statecraft
