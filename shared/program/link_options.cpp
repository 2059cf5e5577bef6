#include "shared/program/link_options.h"

#include "shared/base/text.h"

namespace statecraft {
namespace {

double Read(const std::string& option, std::string_view text, std::string_view unit, double most) {
  const std::optional<double> number = ParseAmount(text, text.ends_with(unit) ? unit : "");
  if (number && *number >= 0 && *number <= most) return *number;
  throw CLI::ValidationError(
      option, "expected 0 to " + std::to_string(static_cast<int>(most)) + std::string(unit));
}

}  // namespace

void AddLinkOptions(CLI::App& app, LinkFaults& faults) {
  const auto add_delay = [&](const std::string& option, Duration& delay, const std::string& help) {
    const auto set = [option, &delay](const std::string& text) {
      delay = LinkFaults::OneWay(Read(option, text, "ms", 4000));
    };
    app.add_option_function<std::string>(option, set, help)->type_name("MS");
  };
  add_delay("--latency", faults.latency, "Add this much to the round trip");
  add_delay("--jitter", faults.jitter, "Add up to this much more, at random");
  const auto set_loss = [&faults](const std::string& text) {
    const double number = Read("--loss", text, "%", 100);
    faults.loss = text.ends_with('%') || number >= 1 ? number / 100 : number;
  };
  app.add_option_function<std::string>("--loss", set_loss,
                                       "Drop this share of packets each way: 5%, 5 or 0.05")
      ->type_name("SHARE");
}

}  // namespace statecraft
