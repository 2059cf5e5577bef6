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
  jwt_t* made = nullptr;
  const bool failed = jwt_new(&made) != 0 ||
                      jwt_add_grants_json(made, grants.dump().c_str()) != 0 ||
                      jwt_set_alg(made, JWT_ALG_HS256, AsBytes(secret).data(),
                                  static_cast<int>(secret.size())) != 0;
  const Jwt jwt(made, jwt_free);
  const Text token(failed ? nullptr : jwt_encode_str(made), std::free);
  if (!token) throw std::runtime_error("the token could not be signed");
  return token.get();
}

std::variant<TokenClaims, std::string> ReadToken(const std::string& token,
                                                 std::string_view secret) {
  const char* const forged = "the token is not signed with HS256 and this server's secret";
  if (token.size() > kLongestToken) return "the token is over 4,096 bytes";
  jwt_t* decoded = nullptr;
  if (jwt_decode(&decoded, token.c_str(), AsBytes(secret).data(),
                 static_cast<int>(secret.size())) != 0)
    return forged;
  const Jwt jwt(decoded, jwt_free);
  if (jwt_get_alg(decoded) != JWT_ALG_HS256) return forged;

  const Text text(jwt_get_grants_json(decoded, nullptr), std::free);
  json grants = json::parse(text ? text.get() : "", nullptr, false);
  if (!grants.is_object()) return "the token has no claims";
  if (grants["sub"].is_number_integer()) grants["sub"] = grants["sub"].dump();
  if (!IsName(grants["sub"]) || grants["sub"].get<std::string>().empty())
    return "the token's 'sub' must be a player's id, of at most 64 bytes";
  if (!grants["exp"].is_number()) return "the token has no 'exp'";
  if (grants["room"].is_null()) grants["room"] = "";
  if (grants["nbf"].is_null()) grants["nbf"] = 0;
  if (!IsName(grants["room"]) || !grants["nbf"].is_number())
    return "the token's 'room' or 'nbf' is malformed";
  if (!IsForUs(grants["aud"])) return "the token's 'aud' is not \"statecraft\"";
  return TokenClaims{Compose(grants["sub"].get<std::string>()),
                     std::string(Trim(grants["room"].get<std::string>())), grants["exp"],
                     grants["nbf"]};
}

}  // namespace statecraft
