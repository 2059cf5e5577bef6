#include "server/access/address_range.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/host_names.h"

namespace statecraft {
namespace {

constexpr int kMappedBits = 96;

}  // namespace

AddressRange AddressRange::Around(const Ip& ip, int bits) {
  AddressRange range{bits, ip};
  for (uint8_t& byte : range.first) {
    byte &= 0xFF00 >> std::clamp(bits, 0, 8);
    bits -= 8;
  }
  return range;
}

AddressRange AddressRange::Parse(std::string_view text) {
  const size_t slash = text.find('/');
  const std::string_view address = Trim(text.substr(0, slash));
  const std::optional<Ip> ip = ParseIp(address);
  if (ip && slash == std::string_view::npos) return Of(*ip);
  const int unwritten = !address.contains(':') ? kMappedBits : 0;
  const double bits = ip ? ParseNumber(Trim(text.substr(slash + 1))).value_or(-1) : -1;
  if (bits < 0 || bits + unwritten > 128 || bits != std::floor(bits)) {
    throw std::runtime_error(
        Format("'{}' is not an address, nor a range such as 203.0.113.0/24", Printable(text)));
  }
  return Around(*ip, static_cast<int>(bits) + unwritten);
}

std::string AddressRange::ToString() const {
  return Format("{}/{}", statecraft::ToString(first), IsV4(first) ? bits - kMappedBits : bits);
}

bool IsLoopback(const Ip& ip) {
  return IsV4(ip) ? ip[12] == 127 : ip == Ip{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
}

bool NamesLoopback(const std::string& host) {
  const std::optional<Ip> ip = ParseIp(host);
  return ip ? IsLoopback(*ip) : Fold(host) == "localhost";
}

}  // namespace statecraft
