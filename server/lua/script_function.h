#pragma once

#include <string>

namespace statecraft {

/// A member of the table that a script returns.
struct ScriptFunction {
  std::string file;
  int line = 1;
  std::string name;
};

}  // namespace statecraft
