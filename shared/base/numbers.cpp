#include <charconv>
#include <cmath>
#include <cstdlib>

#include "shared/base/text.h"

namespace statecraft {

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
#ifdef __EMSCRIPTEN__
  // Its library has no from_chars for a double, and no locales.
  const std::string copy(text);
  char* end = nullptr;
  const double value = std::strtod(copy.c_str(), &end);
  const bool whole = !copy.empty() && end == copy.c_str() + copy.size();
#else
  double value = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  const bool whole = error == std::errc() && end == last;
#endif
  if (!whole || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> ParseAmount(std::string_view text, std::string_view unit) {
  text = Trim(text);
  if (!text.ends_with(unit)) return std::nullopt;
  return ParseNumber(Trim(text.substr(0, text.size() - unit.size())));
}

}  // namespace statecraft
