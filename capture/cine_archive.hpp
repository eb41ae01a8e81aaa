#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <vector>

#include "capture/archive.hpp"
#include "capture/shelf.hpp"

namespace camtrig {

/// What the archives of one program's cameras share.
struct Shelves {
  std::vector<std::unique_ptr<Shelf>> all;  ///< The preferred one first.
  bool retries = false;
  std::atomic<std::int64_t> event_bytes = 0;  ///< For one event of each camera.
};

/// Saves each event as NAME.cine beside NAME.json, on the first shelf that is sound and has room.
/// Until both are whole and on the disk their names end in ".part", and no file is ever replaced.
std::unique_ptr<Archive> open_cine_archive(std::shared_ptr<Shelves> shelves,
                                           const FrameLayout& layout, double fps);

/// The same in one directory, without retries.
std::unique_ptr<Archive> open_cine_archive(const std::filesystem::path& dir,
                                           const FrameLayout& layout, double fps);

}  // namespace camtrig
