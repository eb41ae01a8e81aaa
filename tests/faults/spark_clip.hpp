#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/frame.hpp"
#include "core/frame_layout.hpp"

namespace camtrig::test {

/// Dark noise, played in a loop, so that the pixels of any recorded frame are known.
struct SparkClip {
  FrameLayout layout = make_layout(128, 96, 8);
  int frames = 101;
  std::vector<int> sparks;  ///< The frames of each lap in which `spark_rule` is true.

  std::vector<std::byte> picture(FrameNumber frame) const;
  bool sparks_at(FrameNumber frame) const;
  void save(const std::filesystem::path& path) const;
};

inline const std::string spark_rule = "rule.spark={kind='brightness',above=200,min_pixels=1}";

}  // namespace camtrig::test
