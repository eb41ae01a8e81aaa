#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace camtrig {

struct Address {
  std::string host;
  std::uint16_t port = 0;
};

/// From HOST:PORT, [IPV6]:PORT, or a bare port on 127.0.0.1.
std::optional<Address> parse_address(std::string_view text);
std::string address_text(const Address& address);

}  // namespace camtrig
