#include "client/web/bridge/page_host.h"

namespace statecraft {

void PageHost::Send(const Route& route, size_t size) {
  const std::string& url = urls_[{route.remote, route.port}];
  // A server that takes no browsers stays silent, and the client goes on to another.
  if (route == Route() || !url.empty())
    host_.call<void>("send", ViewOf(std::span(buffer_).first(size)), url);
}

std::string PageHost::Load(const std::filesystem::path& /*cache*/, const Key& hash,
                           size_t /*size*/) {
  const Js kept = host_.call<Js>("loadAsset", ToHex(hash));
  return kept.isUndefined() ? "" : kept.as<std::string>();
}

void PageHost::Keep(const std::filesystem::path& /*cache*/, const Key& hash,
                    std::string_view content) {
  host_.call<void>("keepAsset", ToHex(hash), ViewOf(AsBytes(content)));
}

std::optional<std::string> PageHost::CheckKey(const Key& key) const {
  const Js why = host_.call<Js>("checkKey", ToHex(key));
  return why.isUndefined() ? std::nullopt : std::optional(why.as<std::string>());
}

}  // namespace statecraft
