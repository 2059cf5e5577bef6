#include "shared/transport/server_contact.h"

#include <algorithm>

#include "proto/connection.pb.h"
#include "shared/base/text.h"

namespace statecraft {

void ServerContact::Write(wire::Server& out) const {
  out.set_address(std::string(AsText(route.remote)));
  out.set_port(route.port);
  out.set_web_url(web_url);
  out.set_key(std::string(AsText(key)));
}

std::optional<ServerContact> ServerContact::Read(const wire::Server& in) {
  if (in.address().size() != sizeof(Ip) || in.key().size() != sizeof(Key) || in.port() == 0 ||
      in.port() > UINT16_MAX) {
    return std::nullopt;
  }
  ServerContact contact{.route = {.port = static_cast<uint16_t>(in.port())},
                        .web_url = IsWebUrl(in.web_url()) ? in.web_url() : ""};
  std::ranges::copy(AsBytes(in.address()), contact.route.remote.begin());
  std::ranges::copy(AsBytes(in.key()), contact.key.begin());
  return contact;
}

bool IsWebUrl(std::string_view text) {
  constexpr size_t kLongest = 200;
  return text.size() <= kLongest && (text.starts_with("http://") || text.starts_with("https://")) &&
         !text.ends_with("//") && IsPlainText(text);
}

}  // namespace statecraft
