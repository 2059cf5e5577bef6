#include "server/host/admission.h"

#include <fmt/format.h>

#include "proto/connection.pb.h"
#include "server/host/invite.h"
#include "shared/base/text.h"
#include "shared/net/packet.h"
#include "shared/net/player_key.h"
#include "shared/token/token.h"

namespace statecraft {
namespace {

std::optional<Refusal> ReadRequest(const wire::Join& request, Applicant& applicant) {
  applicant = {.name = std::string(Trim(request.name())),
               .room = std::string(Trim(request.room())),
               .make_private = request.make_private(),
               .spectator = request.spectate(),
               .lists_rooms = request.list_rooms(),
               .wants_roster = request.wants_roster(),
               .redirected = request.redirected(),
               .session = request.session(),
               .attempt = request.attempt()};
  for (const auto& [what, text] :
       {std::pair("name", &applicant.name), std::pair("room's name", &applicant.room)}) {
    if (text->size() <= kLongestName && IsPlainText(*text)) continue;
    return Refusal{
        Denial::kBadRequest,
        fmt::format("the {} must be at most {} bytes of UTF-8, with no control characters", what,
                    kLongestName)};
  }
  const bool invited = !request.invite().empty();
  if ((invited && applicant.make_private) ||
      (!applicant.room.empty() && (invited || applicant.make_private)))
    return Refusal{Denial::kBadRequest,
                   "name a room, give an invite code or make a private room, but only one"};
  if (!invited) return std::nullopt;
  applicant.invite = TidyInvite(request.invite());
  if (applicant.invite.empty())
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

std::variant<Applicant, Refusal> Admission::Review(const wire::Join& request,
                                                   const Key& handshake_hash, const Ip& from,
                                                   Time now) {
  Applicant applicant;
  if (auto refusal = ReadRequest(request, applicant)) return *refusal;
  const bool guesses = !settings_.password.empty() || !applicant.invite.empty();
  if (guesses && !addresses_.MayTry(from, now))
    return Refusal{Denial::kTooManyTries, "too many wrong tries from this address; wait a little"};
  const auto player = ProvenPlayer({request.key(), request.signature()}, handshake_hash);
  if (!player)
    return Refusal{Denial::kBadRequest, "the player's key has not signed this connection"};
  applicant.player_id = *player;
  if (auto refusal = CheckSecrets(request, applicant)) {
    if (refusal->why == Denial::kPassword && !request.password().empty())
      addresses_.NoteFailure(from, now);
    return *refusal;
  }
  if (auto ban = bans()->Against(from, applicant.player_id)) return *ban;
  return applicant;
}

std::optional<Refusal> Admission::CheckSecrets(const wire::Join& request,
                                               Applicant& applicant) const {
  // Hashed, so that the comparison does not even show its length.
  if (!settings_.password.empty() &&
      !SameSecret(HashOf(Compose(request.password())), HashOf(Compose(settings_.password)))) {
    return Refusal{Denial::kPassword, request.password().empty() ? "this server needs a password"
                                                                 : "the password is wrong"};
  }
  return settings_.token_secret.empty() ? std::nullopt : CheckToken(request.token(), applicant);
}

std::optional<Refusal> Admission::CheckToken(const std::string& token, Applicant& applicant) const {
  // For a backend whose clock is a little ahead.
  constexpr double kLeewaySeconds = 30;
  const auto refuse = [](std::string why) { return Refusal{Denial::kToken, std::move(why)}; };
  if (token.empty()) return refuse("this server needs a token");
  const std::variant<TokenClaims, std::string> read = ReadToken(token, settings_.token_secret);
  if (const auto* fault = std::get_if<std::string>(&read)) return refuse(*fault);
  const auto& claims = std::get<TokenClaims>(read);
  const double now = UnixSeconds();
  if (now + kLeewaySeconds < claims.not_before) return refuse("the token is not valid yet");
  applicant.expired = now >= claims.expires;
  if (applicant.expired && (applicant.attempt == 0 || applicant.lists_rooms))
    return refuse("the token has expired");
  applicant.player_id = claims.player_id;
  if (claims.room.empty()) return std::nullopt;
  if (applicant.make_private || !applicant.invite.empty() ||
      (!applicant.room.empty() && Fold(applicant.room) != Fold(claims.room))) {
    return refuse(fmt::format("the token is only for the room '{}'", claims.room));
  }
  applicant.room = claims.room;
  return std::nullopt;
}

}  // namespace statecraft
