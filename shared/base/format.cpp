#include "shared/base/format.h"

#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <system_error>

namespace statecraft {

template <std::floating_point Number>
std::string FormatDecimal(Number value, std::string_view spec) {
  if (!spec.empty())
    return std::vformat("{:" + std::string(spec) + "}", std::make_format_args(value));
  const bool plain =
      value == 0 || (std::abs(value) >= static_cast<Number>(1e-4) && std::abs(value) < 1e16);
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), value,
                        plain ? std::chars_format::fixed : std::chars_format::scientific)
              .ptr};
}
template std::string FormatDecimal(float, std::string_view);
template std::string FormatDecimal(double, std::string_view);

std::string FormatArguments(std::string_view format, std::format_args arguments) {
  return std::vformat(format, arguments);
}

void PrintText(std::FILE* file, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file) != text.size())
    throw std::system_error(errno, std::generic_category(), "cannot write");
}

}  // namespace statecraft
