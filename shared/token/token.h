// The JWTs by which a studio's backend lets a player in. They are signed with HS256 and nothing
// else.
#pragma once

#include <expected>
#include <string>
#include <string_view>

namespace statecraft {

struct TokenClaims {
  /// "sub".
  std::string player_id;
  /// Empty for any.
  std::string room;
  /// "exp" and "nbf", in seconds since 1970.
  double expires = 0;
  double not_before = 0;
};

std::string MintToken(const TokenClaims& claims, std::string_view secret);

/// The claims, or else what is wrong with the token. It does not look at the times.
std::expected<TokenClaims, std::string> ReadToken(const std::string& token,
                                                  std::string_view secret);

}  // namespace statecraft
