#include "server/lua/pattern_cost.h"

#include <algorithm>
#include <cctype>
#include <cstdint>

namespace statecraft {

namespace {

// A character, a class such as "%s", a set, or a balance such as "%b()".
std::string_view FirstItem(std::string_view pattern) {
  if (pattern.starts_with("%b")) return pattern.substr(0, 4);
  if (pattern.starts_with('%')) return pattern.substr(0, 2);
  if (!pattern.starts_with('[')) return pattern.substr(0, 1);
  size_t at = pattern.starts_with("[^") ? 2 : 1;
  // The first character of a set stands for itself, even if it is a bracket.
  for (bool first = true; at < pattern.size() && (first || pattern[at] != ']'); first = false)
    at += pattern[at] == '%' ? 2 : 1;
  return pattern.substr(0, at + 1);
}

// It may say so when it is not.
bool MayMatch(std::string_view item, uint8_t byte) {
  if (item.size() == 1) return item == "." || item[0] == static_cast<char>(byte);
  if (item == "%s" || item == "%S") return (std::isspace(byte) != 0) == (item == "%s");
  if (item == "%d") return std::isdigit(byte) != 0;
  return (item != "%a" && item != "%w") || std::isalnum(byte) != 0;
}

double LongestRun(std::string_view item, std::string_view text) {
  size_t longest = 0;
  for (size_t run = 0; const char byte : text) {
    run = MayMatch(item, byte) ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return static_cast<double>(longest);
}

}  // namespace

// It counts the ways in which the items that repeat can end, and takes the lesser of two bounds. In
// n bytes, k of them can end in (n + k choose k) ways. And each can end in one way more than its
// longest run: "^%s*(.-)%s*$" has 2 x 401 x 2 on 400 bytes with single spaces.
double MostMatchWork(std::string_view text, std::string_view pattern) {
  // Each costs a pass over the text here.
  constexpr double kMostRunsMeasured = 8;
  const auto size = static_cast<double>(text.size());
  double repeats = 0;
  double by_count = 1;
  double by_runs = 1;
  double work_each = (1 + static_cast<double>(pattern.size()) / 16) / 8;
  const auto repeat = [&](double longest) {
    ++repeats;
    by_count *= (size + repeats) / repeats;
    by_runs *= 1 + longest;
  };
  if (!pattern.starts_with('^')) repeat(size);
  for (std::string_view last; !pattern.empty(); pattern.remove_prefix(last.size())) {
    const std::string_view item = FirstItem(pattern);
    if (item == "?") work_each *= 2;
    if (item == "*" || item == "+" || item == "-")
      repeat(repeats < kMostRunsMeasured ? LongestRun(last, text) : size);
    // A balance and a back-reference read on through the text.
    if (item.size() > 1 && item[0] == '%' &&
        (item[1] == 'b' || std::isdigit(static_cast<uint8_t>(item[1])) != 0))
      repeat(size);
    last = item;
  }
  return std::min(by_count, by_runs) * work_each + size * std::min(repeats, kMostRunsMeasured) / 2;
}

}  // namespace statecraft
