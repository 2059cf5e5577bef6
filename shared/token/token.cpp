// Debian's JWT libraries refuse any "typ" but "JWT", and so the access tokens of RFC 9068. With one
// algorithm, what they would do is an HMAC and base64.

#include "shared/token/token.h"

#include <nlohmann/json.hpp>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include "shared/base/text.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace {

using nlohmann::json;

constexpr size_t kLongestToken = 4096;

// The year 5138 in seconds, and 1973 in milliseconds.
constexpr double kLatestTime = 1e11;
constexpr int kBase64Url = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

std::string ToBase64(Bytes bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), kBase64Url), '\0');
  sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), kBase64Url);
  text.pop_back();
  return text;
}

// Empty if it is malformed.
std::string FromBase64(std::string_view text) {
  std::vector<uint8_t> bytes(text.size() + 1);
  size_t size = 0;
  const int fault = sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), "=",
                                      &size, nullptr, kBase64Url);
  return std::string(AsText(Bytes(bytes).first(fault == 0 ? size : 0)));
}

bool IsTokenType(const json& type) {
  if (!type.is_string()) return type.is_null();
  const std::string name = Fold(type.get<std::string>());
  return std::ranges::contains(std::array{"jwt", "at+jwt", "application/jwt", "application/at+jwt"},
                               name);
}

bool IsName(const json& claim) {
  return claim.is_string() && claim.get<std::string>().size() <= kLongestName &&
         IsPlainText(claim.get<std::string>());
}

bool IsForUs(const json& audience) {
  return audience.is_null() ||
         std::ranges::any_of(audience, [](const json& it) { return it == "statecraft"; });
}

}  // namespace

std::string MintToken(const TokenClaims& claims, std::string_view secret) {
  if (claims.player_id.empty() || !IsName(claims.player_id) || !IsName(claims.room))
    throw std::runtime_error("a player's id and a room's name are 1 to 64 bytes of UTF-8 text");
  json grants = {{"sub", claims.player_id}, {"exp", static_cast<int64_t>(claims.expires)}};
  if (!claims.room.empty()) grants["room"] = claims.room;
  if (claims.not_before != 0) grants["nbf"] = static_cast<int64_t>(claims.not_before);
  const std::string body =
      ToBase64(AsBytes(R"({"alg":"HS256","typ":"JWT"})")) + "." + ToBase64(AsBytes(grants.dump()));
  return body + "." + ToBase64(Authenticate(AsBytes(secret), AsBytes(body)));
}

std::expected<TokenClaims, std::string> ReadToken(const std::string& token,
                                                  std::string_view secret) {
  const char* const forged = "the token is not signed with HS256 and this server's secret";
  if (token.size() > kLongestToken) return std::unexpected("the token is over 4,096 bytes");
  if (std::ranges::count(token, '.') != 2) return std::unexpected(forged);
  const std::string_view body = std::string_view(token).substr(0, token.rfind('.'));
  if (!SameSecret(AsBytes(FromBase64(token.substr(body.size() + 1))),
                  Authenticate(AsBytes(secret), AsBytes(body))))
    return std::unexpected(forged);
  json header = json::parse(FromBase64(body.substr(0, body.find('.'))), nullptr, false);
  if (!header.is_object() || header["alg"] != "HS256") return std::unexpected(forged);
  if (header.contains("crit"))
    return std::unexpected("the token's 'crit' asks for an extension, and this server has none");
  if (!IsTokenType(header["typ"]))
    return std::unexpected("the token's 'typ' must be JWT or at+jwt");
  json grants = json::parse(FromBase64(body.substr(body.find('.') + 1)), nullptr, false);
  if (!grants.is_object()) return std::unexpected("the token has no claims");
  if (grants["sub"].is_number_integer()) grants["sub"] = grants["sub"].dump();
  if (!IsName(grants["sub"]) || grants["sub"].get<std::string>().empty())
    return std::unexpected("the token's 'sub' must be a player's id, of at most 64 bytes");
  if (!grants["exp"].is_number()) return std::unexpected("the token has no 'exp'");
  if (grants["room"].is_null()) grants["room"] = "";
  if (grants["nbf"].is_null()) grants["nbf"] = 0;
  if (!IsName(grants["room"]) || !grants["nbf"].is_number())
    return std::unexpected("the token's 'room' or 'nbf' is malformed");
  if (grants["exp"] > kLatestTime || grants["nbf"] > kLatestTime)
    return std::unexpected("the token's 'exp' and 'nbf' must be in seconds, and not milliseconds");
  if (!IsForUs(grants["aud"])) return std::unexpected("the token's 'aud' is not \"statecraft\"");
  return TokenClaims{Compose(grants["sub"].get<std::string>()),
                     std::string(Trim(grants["room"].get<std::string>())), grants["exp"],
                     grants["nbf"]};
}

}  // namespace statecraft
