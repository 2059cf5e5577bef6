#pragma once

#include <CLI/CLI.hpp>

#include <functional>

namespace statecraft {

/// Checks that an option is a number in a range.
CLI::Validator Between(double least, double most);

/// The body of every `main`: parses the options into `app` and calls `run`. A bad option or an
/// exception becomes one line on standard error, and the status 2 or 1.
int RunProgram(CLI::App& app, int argc, char** argv, const std::function<int()>& run);

}  // namespace statecraft
