// Apart from the rest of text.h, as Emscripten cannot compile it, and the client does not need it.
#include <charconv>
#include <cmath>

#include "shared/base/text.h"

namespace statecraft {

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (error != std::errc() || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> ParseAmount(std::string_view text, std::string_view unit) {
  text = Trim(text);
  if (!text.ends_with(unit)) return std::nullopt;
  return ParseNumber(Trim(text.substr(0, text.size() - unit.size())));
}

}  // namespace statecraft
