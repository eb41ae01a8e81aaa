#pragma once

#include <string>

// Files as cameras' programs write them, for tests and benchmarks. Each frame holds `pixels`.
namespace camtrig::test {

/// As from old Phantom software: a short SETUP and no tagged blocks.
struct Phantom {
  int version = 1;
  int setup_bytes = 900;
  int width = 4;
  int height = 2;
  int frames = 1;
  int bit_count = 8;
  int real_bits = 8;
  int packing = 0;
  int colour = 0;
  int filter = 0;
  bool flip = false;
  bool mirror = false;
  std::string pixels = "abcdefgh";

  std::string bytes() const;
};

/// At 250 fps. Frame n was taken n times 4.001 ms after second 1,500,000,000.
struct Norpix {
  int version = 5;
  int width = 4;
  int height = 2;
  int frames = 3;
  int listed = frames;
  int origin = 0;  ///< Where frame 0 is.
  int pixel_bits = 8;
  int real_bits = 8;
  int image_format = 100;
  int compression = 0;
  std::string pixels = "abcdefgh";

  std::string bytes() const;
};

/// The headers of an .mraw, at 3,000 fps with an exposure of 20 µs.
struct Photron {
  int width = 4;
  int height = 2;
  int frames = 1;
  int pixel_bits = 8;
  int depth = 8;
  std::string side = "Lower";
  int step = 1;

  std::string cih() const;
  std::string cihx() const;
};

}  // namespace camtrig::test
