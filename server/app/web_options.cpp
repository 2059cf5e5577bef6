#include "server/app/web_options.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/resource.h>

#include "server/app/commands.h"
#include "server/log/log.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"
#include "shared/program/resources.h"
#include "shared/transport/server_contact.h"

namespace statecraft {

namespace {

// Empty if the machine is on no network.
std::string AddressOnNetwork() {
  std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> interfaces(nullptr, freeifaddrs);
  getifaddrs(std::out_ptr(interfaces));
  for (const ifaddrs* it = interfaces.get(); it != nullptr; it = it->ifa_next) {
    if (it->ifa_addr == nullptr || it->ifa_addr->sa_family != AF_INET ||
        (it->ifa_flags & (IFF_LOOPBACK | IFF_RUNNING)) != IFF_RUNNING)
      continue;
    std::array<char, NI_MAXHOST> text{};
    getnameinfo(it->ifa_addr, sizeof(sockaddr_in), text.data(), text.size(), nullptr, 0,
                NI_NUMERICHOST);
    return text.data();
  }
  return "";
}

}  // namespace

std::unique_ptr<WebPort> WebOptions::Open(WebSettings settings,
                                          const AdmissionSettings& admission) const {
  constexpr size_t kLargestPem = 1 << 20;
  if (!on) return nullptr;
  settings.folder = SharedFolder() / "web";
  if (!certificate_file.empty()) {
    settings.certificate = WithoutMark(ReadFile(certificate_file, kLargestPem));
    settings.private_key =
        WithoutMark(ReadFile(key_file.empty() ? certificate_file : key_file, kLargestPem));
    if (settings.certificate.empty())
      throw std::runtime_error(Format("{} is empty", certificate_file));
  }
  for (const std::string& range : proxies) settings.proxies.push_back(AddressRange::Parse(range));
  // Half of the open files, of which a connection under TLS takes three.
  const uint64_t files = ResourceLimit(RLIMIT_NOFILE) / 2;
  const uint64_t each = certificate_file.empty() ? 1 : 3;
  settings.most_waiting = std::clamp<uint64_t>(files / 8 / each, 4, 2048);
  settings.most_streams = std::clamp<uint64_t>((files - files / 4) / each, 1, Streams::kMost);
  return std::make_unique<WebPort>(settings, admission);
}

std::string WebOptions::Link(const HostPort& address) const {
  return !url.empty()
             ? url
             : Format("{}://{}/", certificate_file.empty() ? "http" : "https", address.ToString());
}

void WebOptions::LogLinks(const WebPort& port, const std::string& bind) const {
  if (!port.has_player())
    Log(LogLevel::kWarning, "there is no web player in {folder}; ./dev web builds it",
        {{"folder", (SharedFolder() / "web").string()}});
  Log(LogLevel::kInfo, "play in a browser: {link}",
      {{"link", Link({bind.empty() ? "localhost" : bind, port.port()})}});
  if (const std::string address = AddressOnNetwork();
      url.empty() && bind.empty() && !address.empty())
    Log(LogLevel::kInfo, "or from this network: {link}", {{"link", Link({address, port.port()})}});
}

void AddWebOptions(CLI::App& app, WebOptions& options) {
  app.option_defaults()->group("Browsers");
  CLI::Option* web = app.add_flag(
      "--web", options.on, "Serve the web player and WebSocket, on TCP with the same port number");
  CLI::Option* certificate = app.add_option("--web-cert", options.certificate_file,
                                            "A certificate chain in PEM, for https and wss")
                                 ->type_name("FILE")
                                 ->needs(web);
  app.add_option("--web-key", options.key_file, "Its private key (default: in the same file)")
      ->type_name("FILE")
      ->needs(certificate);
  app.add_option("--web-url", options.url,
                 "The link by which players reach this server, if not its address")
      ->check([](const std::string& url) {
        return IsWebUrl(url) ? "" : "must be a link that starts with http:// or https://";
      })
      ->type_name("URL")
      ->needs(web);
  app.add_option("--trust-proxy", options.proxies, "Proxies whose X-Forwarded-For to believe")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("CIDR,...")
      ->needs(web);
  app.option_defaults()->group("Options");
}

}  // namespace statecraft
