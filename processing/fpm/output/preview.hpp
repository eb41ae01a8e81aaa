#pragma once

#include <array>
#include <filesystem>
#include <span>

#include "processing/fpm/output/sink.hpp"

namespace camtrig::fpm {

/// A raw frame, the amplitude and the phase side by side, thinned to a size for the screen.
class Preview {
 public:
  explicit Preview(const Layout& layout);

  /// `tile` is counted from the field's corner, in a frame's pixels.
  void add_raw(const Region& tile, std::span<const std::uint16_t> levels);
  void add_rows(int top, std::span<const float> amplitude, std::span<const float> phase);
  void save(const std::filesystem::path& path) const;

 private:
  Size field_;
  int upsample_;
  int step_;  ///< Pixels of the result from one shown to the next.
  Size size_;
  std::array<std::vector<float>, 3> panels_;
};

}  // namespace camtrig::fpm
