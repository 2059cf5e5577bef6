#include "shared/program/program.h"

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/system.h"

namespace statecraft {

CLI::Validator Between(double least, double most) {
  return {[=](const std::string& text) {
            const std::optional<double> number = ParseNumber(text);
            if (number && *number >= least && *number <= most) return std::string();
            return Format("expected a number from {} to {}, found '{}'", least, most,
                          Printable(text));
          },
          ""};
}

int RunProgram(CLI::App& app, int argc, char** argv, const std::function<int()>& run) {
  UseUtf8Console();
  try {
    app.set_version_flag("--version", STATECRAFT_VERSION);
    app.parse(argc, argv);
    return run();
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    Print(stderr, "{}: {} (see --help)\n", app.get_name(), error.what());
    return 2;
  } catch (const std::exception& error) {
    Print(stderr, "{}: {}\n", app.get_name(), error.what());
    return 1;
  }
}

}  // namespace statecraft
