#include "daemon/address.hpp"

#include <fmt/core.h>

#include <charconv>

namespace camtrig {

std::optional<Address> parse_address(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = colon == std::string_view::npos ? "127.0.0.1" : text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  Address address{std::string(host)};
  const auto read = std::from_chars(text.begin() + (colon + 1), text.end(), address.port);
  if (host.empty() || read.ec != std::errc{} || read.ptr != text.end()) return std::nullopt;
  return address;
}

std::string address_text(const Address& address) {
  const bool is_v6 = address.host.find(':') != std::string::npos;
  return fmt::format("{}{}{}:{}", is_v6 ? "[" : "", address.host, is_v6 ? "]" : "", address.port);
}

}  // namespace camtrig
