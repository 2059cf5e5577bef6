#include <gmock/gmock.h>
#include <sodium.h>

#include "proto/connection.pb.h"
#include "server/access/invite.h"
#include "server/host/host.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"
#include "shared/platform/host_names.h"
#include "shared/token/token.h"
#include "shared/transport/player_key.h"
#include "tests/support/process.h"
#include "tests/support/raw_client.h"

namespace statecraft {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const char* const kSecret = "a secret of at least thirty-two bytes";

// "joined", or else why not.
std::string Outcome(Match& match, ClientOptions options, const std::string& from = "") {
  TestClient& client = match.Connect(std::move(options));
  if (!from.empty()) client.route.remote = ParseIp(from).value();
  for (int step = 0; step < 400 && !client->ending() && !client->joined(); ++step) match.Run(1);
  if (client->ending()) return client->ending()->message;
  return client->joined() ? "joined" : "no answer";
}

TEST(Admission, APasswordIsAskedForAndGuessesAreLimitedByAddress) {
  Match match(TestGame().Load(), {.host = {.admission = {.password = "Sésame"}}});
  EXPECT_EQ(Outcome(match, {}), "this server needs a password");
  EXPECT_EQ(Outcome(match, {.password = "Se\u0301same"}), "joined");
  const auto connect = [&](const char* password, int host) -> TestClient& {
    TestClient& client = match.Connect({.password = password});
    client.route.remote = ParseIp("2001:db8:ffff::" + std::to_string(host)).value();
    return client;
  };
  for (int host = 0; host < 60; ++host) connect("sésame", host);
  match.Run(30);
  EXPECT_NEAR(match.Count(Denial::kPassword), AddressBook::kFailures.burst + 1, 2);
  EXPECT_EQ(Outcome(match, {.password = "Sésame"}, "2001:db8:ffff:1::"), "joined");

  // One who knows it shares the guesser's address, and the guesser goes on.
  TestClient& friend_of_host = connect("Sésame", 99);
  int seconds = 0;
  for (; !friend_of_host->joined() && seconds < 60; ++seconds) {
    for (int host = 0; host < 2; ++host) connect("sésame", host);
    match.Run(kStepsPerSecond);
  }
  EXPECT_NEAR(seconds, 30, 3);
  EXPECT_NEAR(match.Count(Denial::kPassword), AddressBook::kFailures.burst + seconds, 3);

  ASSERT_EQ(Outcome(match, {.password = "Sésame", .player_key = Key{1}}), "joined");
  EXPECT_EQ(Outcome(match, {.password = "Sésame", .player_key = Key{1}}, "2001:db8:ffff::abc"),
            "joined")
      << "one who has a seat does not wait";
}

// Signs any header and claims.
std::string Signed(const std::string& header, const std::string& claims) {
  const auto encoded = [](Bytes bytes) {
    std::array<char, 256> text{};
    return std::string(sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(),
                                         sodium_base64_VARIANT_URLSAFE_NO_PADDING));
  };
  const std::string body = encoded(AsBytes(header)) + "." + encoded(AsBytes(claims));
  return body + "." + encoded(Authenticate(AsBytes(kSecret), AsBytes(body)));
}

TEST(Admission, AnAccessTokenIsTakenAndOneThatCannotBeHonouredIsRefusedWithTheReason) {
  const auto outcome = [](const std::string& header, const std::string& expires = "4000000000") {
    return ReadToken(Signed(header, R"({"sub":"ada","exp":)" + expires + "}"), kSecret)
        .error_or("taken");
  };
  for (const std::string type :
       {"", R"(,"typ":"JWT")", R"(,"typ":"at+jwt")", R"(,"typ":"application/AT+JWT","kid":"1")"})
    EXPECT_EQ(outcome(R"({"alg":"HS256")" + type + "}"), "taken") << type;
  EXPECT_THAT(outcome(R"({"alg":"HS256","crit":["b64"],"b64":false})"), HasSubstr("'crit'"));
  EXPECT_THAT(outcome(R"({"alg":"HS256","typ":"logout+jwt"})"), HasSubstr("'typ'"));
  EXPECT_THAT(outcome(R"({"alg":"HS256"})", "1700000000000"), HasSubstr("milliseconds"));
  for (const char* header : {R"({"alg":"none"})", "[]", "{"})
    EXPECT_THAT(outcome(header), HasSubstr("not signed with HS256"));
}

TEST(Admission, ATokenFromAnotherImplementationIsTaken) {
  const TempFolder home;
  Process python({"python3", "-c", R"(import base64, hmac, sys
encode = lambda raw: base64.urlsafe_b64encode(raw).rstrip(b'=')
body = encode(b'{"alg":"HS256"}') + b'.' + encode(b'{"sub":"a?>~","exp":4000000000}')
print((body + b'.' + encode(hmac.digest(sys.argv[1].encode(), body, 'sha256'))).decode(), end=''))",
                  std::string(100, 'k')},
                 home);
  ASSERT_EQ(python.Wait(), 0);
  EXPECT_EQ(ReadToken(python.out(), std::string(100, 'k')).value().player_id, "a?>~");
}

// It answers when it is told to, as Redis does in its own time.
class SlowFleet final : public Fleet {
 public:
  void Place(const JoinRequest& request, std::function<void(Placement)> answer) override {
    player_id = request.player_id;
    place = std::move(answer);
  }
  void List(std::function<void(std::optional<std::vector<RoomListing>>)> answer) override {
    answer({});
  }
  void OnRoomOpened(uint64_t /*room*/) override {}
  std::vector<ServerContact> Others() override { return {}; }

  std::string player_id;
  std::function<void(Placement)> place;
};

TEST(Admission, ABanFindsAPlayerWhoIsWaitingForTheFleet) {
  SlowFleet fleet;
  Match match(TestGame().Load());
  match.server().fleet = &fleet;
  TestClient& client = match.Connect();
  match.Run(10);
  BanList bans;
  bans.players[fleet.player_id] = "rude";
  match.server().SetBans(bans);
  match.Run(1);
  fleet.place(Fleet::Here());
  match.Run(10);
  EXPECT_THAT(client->ending()->message, HasSubstr("banned"));
  EXPECT_EQ(match.occupancy().players, 0);
}

TEST(Admission, ExpiredUnsignedWronglySignedAndWrongRoomTokensAreRefused) {
  Match match(TestGame().Load(), {.host = {.admission = {.token_secret = kSecret}}});
  const double later = UnixSeconds() + 3600;
  const auto with = [&](const std::string& token, const std::string& room = "") {
    return Outcome(match, {.room = room, .token = token});
  };
  const std::string good = MintToken({"ada", "", later}, kSecret);
  const std::string claims = good.substr(good.find('.'), good.rfind('.') - good.find('.') + 1);
  // {"alg":"none"} and {"alg":"HS512"}.
  const std::string none = "eyJhbGciOiJub25lIn0";
  const std::string other = "eyJhbGciOiJIUzUxMiJ9";

  EXPECT_EQ(with(""), "this server needs a token");
  EXPECT_EQ(with(MintToken({"ada", "", later - 7200}, kSecret)), "the token has expired");
  EXPECT_EQ(with(MintToken({"ada", "", later, later}, kSecret)), "the token is not valid yet");
  for (const std::string& forged :
       {none + claims, other + good.substr(good.find('.')), good.substr(0, good.rfind('.') + 1),
        good.substr(0, good.size() - 1), std::string("junk"),
        MintToken({"ada", "", later}, std::string(32, 'x'))}) {
    EXPECT_THAT(with(forged), HasSubstr("not signed with HS256")) << forged;
  }
  const std::string for_den = MintToken({"bob", "Den", later}, kSecret);
  EXPECT_EQ(with(for_den, "attic"), "the token is only for the room 'Den'");
  EXPECT_THAT(Outcome(match, {.make_private = true, .token = for_den}),
              HasSubstr("only for the room"));
  EXPECT_EQ(match.occupancy().players, 0);

  EXPECT_EQ(match.Join({.token = good})->player_id(), "ada");
  EXPECT_EQ(match.Join({.token = for_den})->room(), "Den");
}

TEST(Admission, AnExpiredTokenOnlyGetsASessionBackToItsOwnSeat) {
  MemoryBudget memory;
  Directory directory({4, 4, 10, 10}, 1, memory);
  const auto granted = [&](const JoinRequest& request) {
    return directory.Claim(request).has_value();
  };
  EXPECT_FALSE(granted({.player_id = "ada", .session = 7, .attempt = 1, .expired = true}));
  EXPECT_TRUE(granted({.player_id = "ada", .session = 7}));
  EXPECT_FALSE(granted({.player_id = "ada", .session = 8, .attempt = 1, .expired = true}));
  EXPECT_TRUE(granted({.player_id = "ada", .session = 7, .attempt = 2, .expired = true}));
  EXPECT_FALSE(granted({.player_id = "ada", .session = 7, .attempt = 1})) << "a late copy";
}

TEST(Admission, AProofMadeForAnotherConnectionClaimsNoPlayer) {
  Match match(TestGame().Load());
  const Proof proof = ProvePlayer(RandomKey(), RandomKey());
  wire::Join join;
  join.set_key(proof.key);
  join.set_signature(proof.signature);
  RawClient(match).Join(join.SerializeAsString());
  match.Run(2);
  EXPECT_EQ(match.occupancy().players, 0);
  EXPECT_EQ(match.Count(Denial::kBadRequest), 1);
}

TEST(Admission, AClientSendsNoSecretToAServerWithAnotherKey) {
  Match match(TestGame().Load());
  TestClient& client = match.Connect({.password = "secret", .server_key = RandomKey()});
  client.passes = [](Bytes datagram) {
    EXPECT_EQ(datagram[0], static_cast<uint8_t>(PacketType::kHello));
    return true;
  };
  match.Run(30);
  EXPECT_EQ(client->ending()->reason, Ending::Reason::kWrongKey);
  EXPECT_EQ(Outcome(match, {.server_key = match.server().listener_state.identity.published}),
            "joined");
}

TEST(Limits, ALanPartyBehindOneAddressAllJoinsAtOnce) {
  Match match(TestGame().Load(), {.workers = 2});
  for (int i = 0; i < 256; ++i) match.Connect().route.remote = ParseIp("203.0.113.5").value();
  match.Run(120);
  EXPECT_EQ(match.occupancy().players, 256);
  EXPECT_EQ(Outcome(match, {}, "203.0.113.5"), "this address has its limit of 256 connections");
  EXPECT_EQ(Outcome(match, {}, "203.0.113.6"), "joined");
}

TEST(Limits, LoopbackAndTheTrustedHaveNoneByAddress) {
  AddressBook book(8, {AddressRange::Parse("10.1.0.0/16")});
  const Time now = Time() + std::chrono::hours(1);
  const auto count = [&](const char* address) {
    std::pair<int, int> handshakes_and_downloads;
    for (int i = 0; i < 100; ++i) {
      handshakes_and_downloads.first += book.Connect(*ParseIp(address), now).has_value() ? 1 : 0;
      handshakes_and_downloads.second += book.MayDownload(*ParseIp(address), now) ? 1 : 0;
    }
    return handshakes_and_downloads;
  };
  for (const char* address : {"127.0.0.9", "::1", "10.1.200.3"})
    EXPECT_EQ(count(address), std::pair(100, 100));
  EXPECT_EQ(count("10.2.0.1"), std::pair(16, 16));
}

TEST(Limits, RoomsAreLimited) {
  Match match(TestGame().Load(), {.host = {.most_rooms = 1}});
  EXPECT_EQ(Outcome(match, {.room = "a"}), "joined");
  EXPECT_EQ(Outcome(match, {.room = "b"}), "the server has its limit of 1 rooms");
  EXPECT_EQ(Outcome(match, {.room = "A"}), "joined");
}

TEST(Bans, DropAndKeepOutRangesAndPlayers) {
  Match match(TestGame().Load(), {.workers = 2});
  const Key key = RandomKey();
  TestClient& cheat = match.Join({.player_key = key});
  TestClient& honest = match.Join();
  match.server().SetBans({{{AddressRange::Parse("198.51.100.7/22"), std::string(200, 'x')},
                           {AddressRange::Parse("2001:db9::1"), ""}},
                          {{cheat->player_id(), "speed hacks"}}});
  match.Run(2);
  EXPECT_EQ(cheat->ending()->message, "this player is banned: speed hacks");
  EXPECT_FALSE(honest->ending());
  EXPECT_THAT(Outcome(match, {.name = "somebody else", .player_key = key}), HasSubstr("banned"));
  EXPECT_THAT(Outcome(match, {}, "198.51.103.255"), HasSubstr("this address is banned: xxx"));
  EXPECT_EQ(Outcome(match, {}, "2001:db9::ffff"), "this address is banned");
  EXPECT_EQ(Outcome(match, {}, "198.51.104.0"), "joined");
}

TEST(Bans, SurviveOnDiskAndADamagedFileIsNamedAndKept) {
  const TempFolder folder;
  const std::filesystem::path file = BanFile(folder.path());
  ChangeBans(file, [](BanList& bans) {
    bans.addresses[AddressRange::Parse("10.0.0.1/8")] = R"(said "é" \ twice)";
  });
  ChangeBans(file, [](BanList& bans) { bans.players["a]]\"b"] = ""; });
  const BanList bans = ReadBans(file);
  EXPECT_EQ(bans.Check(*ParseIp("10.9.9.9")).error_or(Refusal()).words,
            R"(this address is banned: said "é" \ twice)");
  EXPECT_FALSE(bans.Check({}, "a]]\"b"));

  folder.Write("bans.toml", "[[ban]]\naddress = '10.0.0.0/33'");
  EXPECT_THAT([&] { ChangeBans(file, [](BanList& /*bans*/) {}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("bans.toml:1: '10.0.0.0/33' is not")));
  EXPECT_THAT(ReadFile(file, 99), HasSubstr("/33"));
}

TEST(PrivateRooms, AreOpenedOnlyByTheirCodeAndAreNotListed) {
  Match match(RoomsOf(3), {.workers = 2});
  TestClient& host = match.Join({.make_private = true});
  match.Join({.room = "den"});
  std::string typed = Fold(host->invite());
  std::ranges::replace(typed, '0', 'o');
  std::ranges::replace(typed, '-', ' ');
  EXPECT_TRUE(match.Join({.invite = typed}).Sees(host.id()));
  EXPECT_EQ(match.Join({.room = host->room()})->replica().entities().size(), 1)
      << "its name opens another room";
  EXPECT_EQ(Outcome(match, {.invite = NewInvite()}), "no room has this invite code");
  EXPECT_THAT(Outcome(match, {.invite = "1234"}), HasSubstr("16 letters and digits"));

  TestClient& browser = match.Connect({.lists_rooms = true});
  match.Run(10);
  const std::vector<ListedRoom> rooms = browser->bulletin().rooms().value();
  ASSERT_EQ(rooms.size(), 2);
  EXPECT_EQ(std::tuple(rooms[0].name, rooms[0].players, rooms[0].seats), std::tuple("den", 1, 3));
  EXPECT_EQ(browser->ending()->reason, Ending::Reason::kLeft);
}

}  // namespace
}  // namespace statecraft
