#include "shared/base/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <ranges>
#include <vector>

#include "shared/base/format.h"

namespace statecraft {
namespace {

constexpr size_t kMostListed = 12;
constexpr size_t kLongestCompared = 64;
constexpr size_t kMostCompared = 2000;

const utf8proc_uint8_t* BytesOf(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string Normalise(std::string_view text, int more_options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      BytesOf(text), std::ssize(text), &mapped,
      // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | more_options));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  if (size < 0) return std::string(text);
  return {reinterpret_cast<const char*>(mapped), static_cast<size_t>(size)};
}

// Counts a swap of neighbours as one edit, since that is the usual slip.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  for (size_t j = 0; j < row.size(); ++j) row[j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

bool IsControl(utf8proc_int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return reorders || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

const std::string* NearestName(std::string_view name, std::span<const std::string> known) {
  const std::string folded = Fold(name.substr(0, kLongestCompared));
  const std::string* nearest = nullptr;
  size_t least = folded.size() / 3 + 2;
  for (const std::string& candidate : known.first(std::min(known.size(), kMostCompared))) {
    const size_t distance = EditDistance(folded, Fold(candidate.substr(0, kLongestCompared)));
    if (distance < least && distance < std::max<size_t>(folded.size(), 2)) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest;
}

}  // namespace

std::string Compose(std::string_view text) { return Normalise(text, 0); }

std::string Fold(std::string_view name) { return Normalise(name, UTF8PROC_CASEFOLD); }

std::optional<size_t> FindName(std::span<const std::string> names, std::string_view name) {
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find(names, Fold(name), Fold);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

bool IsSlipFor(std::string_view name, std::span<const std::string> known) {
  const std::string* nearest = NearestName(name, known);
  return nearest != nullptr && name.size() <= kLongestCompared &&
         EditDistance(Fold(name), Fold(*nearest)) == 1;
}

std::string UnknownName(std::string_view what, std::string_view name,
                        std::span<const std::string> known) {
  const std::string opening =
      Format("unknown {} '{}'", what, Printable(name.substr(0, kLongestCompared)));
  if (const std::string* nearest = NearestName(name, known)) {
    return Format("{}; did you mean '{}'?", opening, *nearest);
  }
  if (known.empty()) return opening + "; there are none";
  return Format("{}; expected one of: {}{}", opening,
                Join(known.first(std::min(known.size(), kMostListed)), ", "),
                known.size() > kMostListed ? ", ..." : "");
}

bool IsPlainText(std::string_view text) { return Printable(text) == text; }

bool IsPlainLines(std::string_view text) {
  return std::ranges::all_of(std::views::split(text, '\n'),
                             [](const auto& line) { return IsPlainText(std::string_view(line)); });
}

std::string Printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t read = utf8proc_iterate(BytesOf(text), std::ssize(text), &code);
    const size_t size = read > 0 ? read : 1;
    safe += read > 0 && !IsControl(code) ? text.substr(0, size) : "?";
    text.remove_prefix(size);
  }
  return safe;
}

std::string EscapeMarkup(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  return escaped;
}

std::string_view WithoutMark(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

}  // namespace statecraft
