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

std::optional<Refusal> ReadRequest(const wire::Join& join, JoinRequest& request) {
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
    return Refusal{Denial::kBadRequest,
                   Format("the {} must be at most {} bytes of UTF-8, with no control characters",
                          what, kLongestName)};
  }
  const bool invited = !join.invite().empty();
  if ((invited && request.make_private) ||
      (!request.room.empty() && (invited || request.make_private)))
    return Refusal{Denial::kBadRequest,
                   "name a room, give an invite code or make a private room, but only one"};
  if (!invited) return std::nullopt;
  request.invite = TidyInvite(join.invite());
  if (request.invite.empty())
    return Refusal{Denial::kBadRequest,
                   "an invite code is 16 letters and digits, such as 7K2M-9QXD-4TRB-W8HE"};
  return std::nullopt;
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

std::variant<JoinRequest, Refusal> Admission::Review(const wire::Join& join,
                                                     const Key& handshake_hash, const Ip& from,
                                                     Time now) {
  JoinRequest request;
  if (auto refusal = ReadRequest(join, request)) return *refusal;
  const bool guesses = !settings_.password.empty() || !request.invite.empty();
  if (guesses && !addresses_.MayTry(from, now))
    return Refusal{Denial::kTooManyTries, "too many wrong tries from this address; wait a little"};
  const auto player = ProvenPlayer({join.key(), join.signature()}, handshake_hash);
  if (!player)
    return Refusal{Denial::kBadRequest, "the player's key has not signed this connection"};
  request.player_id = *player;
  if (auto refusal = CheckSecrets(join, request)) {
    if (refusal->why == Denial::kPassword && !join.password().empty())
      addresses_.NoteFailure(from, now);
    return *refusal;
  }
  if (auto ban = bans()->Against(from, request.player_id)) return *ban;
  return request;
}

std::optional<Refusal> Admission::CheckSecrets(const wire::Join& join, JoinRequest& request) const {
  // Hashed, so that the comparison does not even show its length.
  if (!settings_.password.empty() &&
      !SameSecret(HashOf(Compose(join.password())), HashOf(Compose(settings_.password)))) {
    return Refusal{Denial::kPassword, join.password().empty() ? "this server needs a password"
                                                              : "the password is wrong"};
  }
  return settings_.token_secret.empty() ? std::nullopt : CheckToken(join.token(), request);
}

std::optional<Refusal> Admission::CheckToken(const std::string& token, JoinRequest& request) const {
  // For a backend whose clock is a little ahead.
  constexpr double kLeewaySeconds = 30;
  const auto refuse = [](std::string why) { return Refusal{Denial::kToken, std::move(why)}; };
  if (token.empty()) return refuse("this server needs a token");
  const std::variant<TokenClaims, std::string> read = ReadToken(token, settings_.token_secret);
  if (const auto* fault = std::get_if<std::string>(&read)) return refuse(*fault);
  const auto& claims = std::get<TokenClaims>(read);
  const double now = UnixSeconds();
  if (now + kLeewaySeconds < claims.not_before) return refuse("the token is not valid yet");
  request.expired = now >= claims.expires;
  if (request.expired && (request.attempt == 0 || request.lists_rooms))
    return refuse("the token has expired");
  request.player_id = claims.player_id;
  if (claims.room.empty()) return std::nullopt;
  if (request.make_private || !request.invite.empty() ||
      (!request.room.empty() && Fold(request.room) != Fold(claims.room))) {
    return refuse(Format("the token is only for the room '{}'", claims.room));
  }
  request.room = claims.room;
  return std::nullopt;
}

}  // namespace statecraft
