#include "processing/fpm/input/tile_store.hpp"

#include <fcntl.h>

#include <algorithm>

#include "core/error.hpp"

namespace camtrig::fpm {

constexpr std::int64_t level_bytes = sizeof(std::uint16_t);

TileStore::TileStore(std::vector<Region> regions, int frames, std::int64_t memory,
                     const std::filesystem::path& spool)
    : regions_(std::move(regions)), frames_(frames), area_(regions_.at(0).area()) {
  const std::int64_t bytes = std::ssize(regions_) * frames_ * area_ * level_bytes;
  if (bytes <= memory) {
    memory_.emplace(bytes);
    return;
  }
  const auto free = static_cast<std::int64_t>(space(spool.parent_path()).available);
  if (bytes > free)
    throw Error(
        "the frames need {} MB on the output's disk, which has {} MB free: use another "
        "disk, a crop, or parts",
        bytes >> 20, free >> 20);
  spool_.emplace(spool, O_RDWR | O_CREAT | O_EXCL);
  spool_->resize(bytes);
}

void TileStore::put(int frame, std::span<const std::uint16_t> levels, int width) const {
  std::vector<std::uint16_t> buffer(spool_ ? area_ : 0);
  for (std::int64_t index = 0; index < std::ssize(regions_); ++index) {
    const Region& region = regions_[index];
    const std::int64_t at = (index * frames_ + frame) * area_;
    std::uint16_t* into = spool_ ? buffer.data() : held(at);
    for (std::int64_t y = region.y; y < region.bottom(); ++y)
      into = std::copy_n(&levels[y * width + region.x], region.width, into);
    if (spool_) spool_->write_at(at * level_bytes, std::as_bytes(std::span(buffer)));
  }
}

std::span<const std::uint16_t> TileStore::get(int region,
                                              std::vector<std::uint16_t>& buffer) const {
  const std::size_t count = frames_ * area_;
  if (memory_) return {held(region * count), count};
  buffer.resize(count);
  spool_->read_at(region * count * level_bytes, std::as_writable_bytes(std::span(buffer)));
  return buffer;
}

}  // namespace camtrig::fpm
