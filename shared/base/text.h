#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace statecraft {

/// `text` with its accents in their composed form, which is otherwise unchanged.
std::string Compose(std::string_view text);

/// The form in which names are compared: letter case and the way that accents are encoded make no
/// difference.
std::string Fold(std::string_view name);

/// The names of a list of things that have one.
template <typename Things>
std::vector<std::string> NamesOf(const Things& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const auto& thing : things) names.push_back(thing.name);
  return names;
}

/// Where `name` is in `names`, by Fold.
std::optional<size_t> FindName(std::span<const std::string> names, std::string_view name);

/// Whether `name` is one slip of the fingers from one of `known`.
bool IsSlipFor(std::string_view name, std::span<const std::string> known);

/// Says that `name` is an unknown `what`, and offers the nearest of `known`, or else lists them.
std::string UnknownName(std::string_view what, std::string_view name,
                        std::span<const std::string> known);

/// Whether `text` is UTF-8 with no control characters or line breaks.
bool IsPlainText(std::string_view text);

/// The same, but it may have several lines.
bool IsPlainLines(std::string_view text);

/// `text` with "?" in place of whatever IsPlainText refuses, so that it is safe in a terminal.
std::string Printable(std::string_view text);

/// `text` as the content of an HTML or SVG element.
std::string EscapeMarkup(std::string_view text);

/// The finite number that is the whole of `text`.
std::optional<double> ParseNumber(std::string_view text);

/// The number before `unit`, such as "%", if `text` is just those two.
std::optional<double> ParseAmount(std::string_view text, std::string_view unit);

/// `text` without a byte-order mark.
std::string_view WithoutMark(std::string_view text);

std::string_view Trim(std::string_view text);

}  // namespace statecraft
