#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/file.hpp"
#include "core/page_buffer.hpp"
#include "core/region.hpp"
#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

/// Turns a stack, which comes frame by frame, into the tiles that the solver takes. Threads may put
/// different frames, or get, side by side.
class TileStore {
 public:
  /// The regions are all of one size. If their frames exceed `memory` bytes they wait in `spool`.
  TileStore(std::vector<Region> regions, int frames, std::int64_t memory,
            const std::filesystem::path& spool);

  void put(int frame, std::span<const std::uint16_t> levels, int width) const;
  /// All frames of one region, which may lie in `buffer`.
  std::span<const std::uint16_t> get(int region, std::vector<std::uint16_t>& buffer) const;

 private:
  std::uint16_t* held(std::int64_t at) const {
    return reinterpret_cast<std::uint16_t*>(memory_->data()) + at;
  }

  std::vector<Region> regions_;
  std::int64_t frames_;
  std::int64_t area_;
  std::optional<PageBuffer> memory_;
  std::optional<File> spool_;
};

}  // namespace camtrig::fpm
