#include "server/access/admission.h"

#include "proto/connection.pb.h"
#include "server/access/invite.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/token/token.h"
#include "shared/transport/packet.h"
#include "shared/transport/player_key.h"

namespace statecraft {
namespace {

Verdict ReadRequest(const wire::Join& join, JoinRequest& request) {
  request = {.name = std::string(Trim(join.name())),
             .room = std::string(Trim(join.room())),
             .make_private = join.make_private(),
             .spectator = join.spectate(),
             .lists_rooms = join.list_rooms(),
             .wants_roster = join.wants_roster(),
             .redirected = join.redirected(),
             .session = join.session(),
             .attempt = join.attempt()};
  for (const auto& [what, text] :
       {std::pair("name", &request.name), std::pair("room's name", &request.room)}) {
    if (text->size() <= kLongestName && IsPlainText(*text)) continue;
    return Deny(Denial::kBadRequest,
                Format("the {} must be at most {} bytes of UTF-8, with no control characters", what,
                       kLongestName));
  }
  const bool invited = !join.invite().empty();
  if ((invited && request.make_private) ||
      (!request.room.empty() && (invited || request.make_private)))
    return Deny(Denial::kBadRequest,
                "name a room, give an invite code or make a private room, but only one");
  if (!invited) return {};
  request.invite = TidyInvite(join.invite());
  if (request.invite.empty())
    return Deny(Denial::kBadRequest,
                "an invite code is 16 letters and digits, such as 7K2M-9QXD-4TRB-W8HE");
  return {};
}

}  // namespace

std::shared_ptr<const BanList> Admission::bans() const {
  const std::scoped_lock lock(mutex_);
  return bans_;
}

void Admission::set_bans(BanList bans) {
  std::shared_ptr<const BanList> list = std::make_shared<const BanList>(std::move(bans));
  const std::scoped_lock lock(mutex_);
  bans_.swap(list);
}

bool Admission::Guesses(const wire::Join& join) const {
  return !settings_.password.empty() || !join.invite().empty();
}

std::expected<JoinRequest, Refusal> Admission::Review(const wire::Join& join,
                                                      const Key& handshake_hash,
                                                      const Ip& from) const {
  JoinRequest request;
  if (Verdict verdict = ReadRequest(join, request); !verdict)
    return std::unexpected(verdict.error());
  const auto player = ProvenPlayer({join.key(), join.signature()}, handshake_hash);
  if (!player) return Deny(Denial::kBadRequest, "the player's key has not signed this connection");
  request.player_id = *player;
  if (Verdict verdict = CheckSecrets(join, request); !verdict)
    return std::unexpected(verdict.error());
  if (Verdict verdict = bans()->Check(from, request.player_id); !verdict)
    return std::unexpected(verdict.error());
  return request;
}

Verdict Admission::CheckSecrets(const wire::Join& join, JoinRequest& request) const {
  // Hashed, so that the comparison does not even show its length.
  if (!settings_.password.empty() &&
      !SameSecret(HashOf(Compose(join.password())), HashOf(Compose(settings_.password)))) {
    return Deny(Denial::kPassword,
                join.password().empty() ? "this server needs a password" : "the password is wrong");
  }
  return settings_.token_secret.empty() ? Verdict() : CheckToken(join.token(), request);
}

Verdict Admission::CheckToken(const std::string& token, JoinRequest& request) const {
  // For a backend whose clock is a little ahead.
  constexpr double kLeewaySeconds = 30;
  const auto refuse = [](std::string why) { return Deny(Denial::kToken, std::move(why)); };
  if (token.empty()) return refuse("this server needs a token");
  const std::expected<TokenClaims, std::string> claims = ReadToken(token, settings_.token_secret);
  if (!claims) return refuse(claims.error());
  const double now = UnixSeconds();
  if (now + kLeewaySeconds < claims->not_before) return refuse("the token is not valid yet");
  request.expired = now >= claims->expires;
  if (request.expired && (request.attempt == 0 || request.lists_rooms))
    return refuse("the token has expired");
  request.player_id = claims->player_id;
  if (claims->room.empty()) return {};
  if (request.make_private || !request.invite.empty() ||
      (!request.room.empty() && Fold(request.room) != Fold(claims->room))) {
    return refuse(Format("the token is only for the room '{}'", claims->room));
  }
  request.room = claims->room;
  return {};
}

}  // namespace statecraft
