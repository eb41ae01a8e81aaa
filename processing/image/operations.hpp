#pragma once

#include <cstdint>
#include <variant>
#include <vector>

// What a chain is made of. Unless it says otherwise, an operation mirrors the frame about its
// outermost pixels, rounds to the nearest level, and clips to the frame's depth.

namespace camtrig::image {

/// The largest side of a square window.
constexpr int most_size = 127;

struct Gaussian {
  int size;
  double sigma;  ///< 0 is OpenCV's for that size.
};

struct Box {
  int size;
};

/// Repeats the outermost pixels.
struct Median {
  int size;
};

/// A weighted sum of the neighbours, about the pixel at (width / 2, height / 2).
struct Weighted {
  int width;
  int height;
  std::vector<float> weights;
  float offset = 0;
  bool absolute = false;
};

/// The length of Sobel's gradient.
struct Gradient {};

/// Levels above `level` become full scale, and the others 0.
struct Threshold {
  int level;
};

struct Otsu {};

/// A threshold at the window's mean less `offset`. Repeats the outermost pixels.
struct Adaptive {
  int size;
  int offset;
};

/// On the frame without its lowest `shift` bits. Repeats the outermost pixels.
struct Canny {
  int low;
  int high;
  int shift;
};

/// Erodes or dilates by a square.
struct Morph {
  int size;
  bool dilates;
};

struct Equalise {};

/// Takes `levels` off each pixel, or multiplies by them.
struct Correction {
  std::vector<float> levels;
  bool is_gain;
};

/// Finds groups of pixels that are not 0 and touch at a side or corner, and clears smaller ones.
struct Components {
  int least_area;
};

struct MinMax {};

using Operation = std::variant<Gaussian, Box, Median, Weighted, Gradient, Threshold, Otsu, Adaptive,
                               Canny, Morph, Equalise, Correction, Components, MinMax>;
using Chain = std::vector<Operation>;

}  // namespace camtrig::image
