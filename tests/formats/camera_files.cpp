#include "tests/formats/camera_files.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

namespace camtrig::test {
namespace {

using Fields = std::vector<std::pair<std::size_t, std::int32_t>>;

void put(std::string& file, const Fields& fields) {
  for (const auto& [at, value] : fields) std::memcpy(&file[at], &value, sizeof value);
}

}  // namespace

std::string Phantom::bytes() const {
  constexpr int setup = 84;
  const int offsets = setup + setup_bytes;
  const int offset_bytes = version == 0 ? 4 : 8;
  const auto size = static_cast<int>(pixels.size());
  std::string file(offsets + frames * offset_bytes, '\0');
  put(file, {{0, 'C' | 'I' << 8 | 44 << 16},
             {4, colour | version << 16},
             {16, -7},
             {20, frames},
             {24, 44},
             {28, setup},
             {32, offsets},
             {44, 40},
             {48, width},
             {52, height},
             {56, 1 | bit_count << 16},
             {60, packing},
             {64, size},
             {setup + 140, 'S' | 'T' << 8 | setup_bytes << 16},
             {setup + 756, mirror},
             {setup + 760, flip},
             {setup + 768, 2500},
             {setup + 772, 40},
             {setup + 808, filter},
             {setup + 896, real_bits}});
  for (int frame = 0; frame < frames; ++frame) {
    const auto at = static_cast<int>(file.size());
    file.append(8, '\0').append(pixels);
    put(file, {{offsets + frame * offset_bytes, at}, {at, 8}, {at + 4, size}});
  }
  return file;
}

std::string Norpix::bytes() const {
  const auto size = static_cast<int>(pixels.size());
  const int step = (size + 8 + 511) / 512 * 512;
  std::string file(version >= 5 ? 8192 : 1024, '\0');
  put(file, {{0, 0xfeed},
             {28, version},
             {32, 1024},
             {548, width},
             {552, height},
             {556, pixel_bits},
             {560, real_bits},
             {564, size},
             {568, image_format},
             {572, listed},
             {576, origin},
             {580, step},
             {588, std::bit_cast<std::int64_t>(250.0) >> 32},
             {620, compression}});
  for (int place = 0; place < frames; ++place) {
    const int frame = (place + frames - origin) % frames;
    const std::size_t time_at = file.size() + size;
    file.append(pixels).append(step - size, '\0');
    put(file, {{time_at, 1'500'000'000 + frame / 250},
               {time_at + 4, frame % 250 * 4 | frame % 250 << 16}});
  }
  return file;
}

std::string Photron::cih() const {
  return fmt::format(
      "#Camera Information Header\nTime : 11:56\nRecord Rate(fps) : 3000\n"
      "Shutter Speed(s) : 1/50000\nOriginal Total Frame : 2000\nTotal Frame : {}\nSave Step : {}\n"
      "Image Width : {}\nImage Height : {}\nColor Bit : {}\nFile Format : MRaw\n"
      "EffectiveBit Depth : {}\nEffectiveBit Side : {}\n",
      frames, step, width, height, pixel_bits, depth, side);
}

std::string Photron::cihx() const {
  const std::string binary("CIHX\0\0<\xff\x01", 9);
  return fmt::format(
      "{0}<?xml version=\"1.0\"?>\r\n<cih><basicInfo><comment>\x83\x65</comment></basicInfo>"
      "<frameInfo><totalFrame>{1}</totalFrame><skipFrame>{2}</skipFrame></frameInfo>"
      "<imageDataInfo><resolution><width>{3}</width><height>{4}</height></resolution>"
      "<colorInfo><bit>{5}</bit></colorInfo>"
      "<effectiveBit><depth>{6}</depth><side>{7}</side></effectiveBit></imageDataInfo>"
      "<recordInfo><recordRate>3000</recordRate><shutterSpeed>50000</shutterSpeed></recordInfo>"
      "</cih>{0}",
      binary, frames, step, width, height, pixel_bits, depth, side);
}

}  // namespace camtrig::test
