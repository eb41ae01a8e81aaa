#include "capture/aravis/pixel_formats.hpp"

#include <algorithm>
#include <array>

namespace camtrig::aravis {
namespace {

struct Family {
  int bits;
  Packing packing;
  std::array<std::uint32_t, 5> codes;  ///< In the order of Mosaic: Mono, BayerRG, BG, GR and GB.
};

constexpr std::array<Family, 9> families{{
    {8, Packing::byte, {0x01080001, 0x01080009, 0x0108000B, 0x01080008, 0x0108000A}},
    {10, Packing::word, {0x01100003, 0x0110000D, 0x0110000F, 0x0110000C, 0x0110000E}},
    {12, Packing::word, {0x01100005, 0x01100011, 0x01100013, 0x01100010, 0x01100012}},
    {14, Packing::word, {0x01100025, 0x0110010A, 0x0110010C, 0x01100109, 0x0110010B}},
    {16, Packing::word, {0x01100007, 0x0110002F, 0x01100031, 0x0110002E, 0x01100030}},
    {10, Packing::lsb10, {0x010A0046, 0x010A0058, 0x010A0052, 0x010A0056, 0x010A0054}},
    {12, Packing::lsb12, {0x010C0047, 0x010C0059, 0x010C0053, 0x010C0057, 0x010C0055}},
    {10, Packing::gige10, {0x010C0004, 0x010C0027, 0x010C0029, 0x010C0026, 0x010C0028}},
    {12, Packing::gige12, {0x010C0006, 0x010C002B, 0x010C002D, 0x010C002A, 0x010C002C}},
}};

}  // namespace

std::optional<PixelFormat> pixel_format(std::uint32_t code) {
  for (const auto& [bits, packing, codes] : families)
    if (const auto* found = std::ranges::find(codes, code); found != codes.end())
      return PixelFormat{bits, packing, static_cast<Mosaic>(found - codes.begin())};
  return std::nullopt;
}

}  // namespace camtrig::aravis
