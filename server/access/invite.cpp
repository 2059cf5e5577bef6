#include "server/access/invite.h"

#include <cctype>
#include <span>

#include "shared/transport/keys.h"

namespace statecraft {
namespace {

constexpr std::string_view kDigits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr size_t kLength = 16;

}  // namespace

std::string NewInvite() {
  const Key random = RandomKey();
  std::string digits;
  for (const uint8_t byte : std::span(random).first(kLength))
    digits += kDigits[byte % kDigits.size()];
  return TidyInvite(digits);
}

std::string TidyInvite(std::string_view typed) {
  std::string code;
  size_t digits = 0;
  for (const uint8_t byte : AsBytes(typed)) {
    if (byte == '-' || std::isspace(byte) != 0) continue;
    const auto letter = static_cast<char>(std::toupper(byte));
    const char digit = letter == 'O' ? '0' : letter == 'I' || letter == 'L' ? '1' : letter;
    if (!kDigits.contains(digit)) return "";
    if (digits++ % 4 == 0 && !code.empty()) code += '-';
    code += digit;
  }
  return digits == kLength ? code : "";
}

}  // namespace statecraft
