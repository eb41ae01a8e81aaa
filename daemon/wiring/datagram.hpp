#pragma once

#include <array>
#include <boost/endian/arithmetic.hpp>
#include <cstdint>

namespace camtrig::wiring {

/// What goes on the wire, byte for byte, as docs/signals.md describes it.
struct Datagram {
  enum class Kind : std::uint8_t { event = 1, status = 2 };
  using Text = std::array<char, 32>;  ///< Cut to fit, and padded with zeros.

  std::array<char, 4> magic{'C', 'T', 'R', 'G'};
  std::uint8_t version = 1;
  Kind kind = Kind::status;
  std::uint8_t ready = 0;
  std::uint8_t reserved = 0;
  boost::endian::big_uint32_t sequence = 0;
  boost::endian::big_uint32_t alarms = 0;
  boost::endian::big_int64_t frame = 0;
  boost::endian::big_int64_t time = 0;
  boost::endian::big_uint32_t events = 0;
  boost::endian::big_uint32_t lost = 0;
  boost::endian::big_uint32_t unsaved = 0;
  boost::endian::big_uint32_t period = 0;
  Text camera{};
  Text detail{};
};
static_assert(sizeof(Datagram) == 112);

}  // namespace camtrig::wiring
