#include "shared/token/token.h"

#include <jwt.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "shared/base/text.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace {

using nlohmann::json;
using Jwt = std::unique_ptr<jwt_t, void (*)(jwt_t*)>;
using Text = std::unique_ptr<char, void (*)(void*)>;

constexpr size_t kLongestToken = 4096;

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
  Jwt jwt(nullptr, jwt_free);
  if (jwt_new(std::out_ptr(jwt)) != 0) throw std::bad_alloc();
  const bool failed = jwt_add_grants_json(jwt.get(), grants.dump().c_str()) != 0 ||
                      jwt_set_alg(jwt.get(), JWT_ALG_HS256, AsBytes(secret).data(),
                                  static_cast<int>(secret.size())) != 0;
  const Text token(failed ? nullptr : jwt_encode_str(jwt.get()), std::free);
  if (!token) throw std::runtime_error("the token could not be signed");
  return token.get();
}

std::expected<TokenClaims, std::string> ReadToken(const std::string& token,
                                                  std::string_view secret) {
  const char* const forged = "the token is not signed with HS256 and this server's secret";
  if (token.size() > kLongestToken) return std::unexpected("the token is over 4,096 bytes");
  Jwt jwt(nullptr, jwt_free);
  if (jwt_decode(std::out_ptr(jwt), token.c_str(), AsBytes(secret).data(),
                 static_cast<int>(secret.size())) != 0)
    return std::unexpected(forged);
  if (jwt_get_alg(jwt.get()) != JWT_ALG_HS256) return std::unexpected(forged);

  const Text text(jwt_get_grants_json(jwt.get(), nullptr), std::free);
  json grants = json::parse(text ? text.get() : "", nullptr, false);
  if (!grants.is_object()) return std::unexpected("the token has no claims");
  if (grants["sub"].is_number_integer()) grants["sub"] = grants["sub"].dump();
  if (!IsName(grants["sub"]) || grants["sub"].get<std::string>().empty())
    return std::unexpected("the token's 'sub' must be a player's id, of at most 64 bytes");
  if (!grants["exp"].is_number()) return std::unexpected("the token has no 'exp'");
  if (grants["room"].is_null()) grants["room"] = "";
  if (grants["nbf"].is_null()) grants["nbf"] = 0;
  if (!IsName(grants["room"]) || !grants["nbf"].is_number())
    return std::unexpected("the token's 'room' or 'nbf' is malformed");
  if (!IsForUs(grants["aud"])) return std::unexpected("the token's 'aud' is not \"statecraft\"");
  return TokenClaims{Compose(grants["sub"].get<std::string>()),
                     std::string(Trim(grants["room"].get<std::string>())), grants["exp"],
                     grants["nbf"]};
}

}  // namespace statecraft
