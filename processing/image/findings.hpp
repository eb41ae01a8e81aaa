#pragma once

// Places are y * width + x.

namespace camtrig::image {

struct Component {
  int first;  ///< The place at which reading order meets it.
  int left, right, bottom;
  int area;
  unsigned long long sum_x, sum_y;  // The type that a GPU adds atomically.

  bool operator==(const Component&) const = default;
};

/// The first place of each, in reading order.
struct Extremes {
  int min, min_place;
  int max, max_place;

  bool operator==(const Extremes&) const = default;
};

}  // namespace camtrig::image
