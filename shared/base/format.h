// std::format and std::print, behind one compiled function: used directly, they add 4 s to each
// module's build.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdio>
#include <format>
#include <string>
#include <string_view>

namespace statecraft {

/// A number that "{}" writes as people do: 100000, where std::format has 1e+05.
template <std::floating_point Number>
struct Decimal {
  Number value;
};

/// `spec` is what follows the colon, if anything.
template <std::floating_point Number>
std::string FormatDecimal(Number value, std::string_view spec);

template <typename Argument>
decltype(auto) AsFormatted(const Argument& argument) {
  if constexpr (std::floating_point<Argument>) {
    return Decimal<Argument>{argument};
  } else {
    return argument;
  }
}

std::string FormatArguments(std::string_view format, std::format_args arguments);

template <typename... Arguments>
std::string Format(std::format_string<const Arguments&...> format, const Arguments&... arguments) {
  return [&](const auto&... formatted) {
    return FormatArguments(format.get(), std::make_format_args(formatted...));
  }(AsFormatted(arguments)...);
}

/// Throws std::system_error if the file cannot be written.
void PrintText(std::FILE* file, std::string_view text);

template <typename... Arguments>
void Print(std::FILE* file, std::format_string<const Arguments&...> format,
           const Arguments&... arguments) {
  PrintText(file, Format(format, arguments...));
}

template <typename... Arguments>
void Print(std::format_string<const Arguments&...> format, const Arguments&... arguments) {
  Print(stdout, format, arguments...);
}

/// The texts, with `separator` between each two.
template <typename Texts>
std::string Join(const Texts& texts, std::string_view separator) {
  std::string joined;
  for (std::string_view gap; const auto& text : texts) {
    (joined += gap) += text;
    gap = separator;
  }
  return joined;
}

}  // namespace statecraft

template <typename Number>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is for the project's own type
struct std::formatter<statecraft::Decimal<Number>> {
  constexpr auto parse(std::format_parse_context& context) {
    const auto end = std::ranges::find(context, '}');
    spec = {context.begin(), end};
    return end;
  }
  auto format(statecraft::Decimal<Number> number, auto& context) const {
    return std::ranges::copy(statecraft::FormatDecimal(number.value, spec), context.out()).out;
  }

  std::string_view spec;
};
