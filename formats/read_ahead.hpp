#pragma once

#include <sys/sendfile.h>

#include <algorithm>
#include <cstdint>

#include "formats/raw_bytes.hpp"

namespace camtrig {

/// Draws a file into the page cache in order and without copying it, for a reader that jumps back
/// and forth and so would stop the kernel from reading ahead.
class ReadAhead {
 public:
  explicit ReadAhead(const std::filesystem::path& path) : file_(open_to_stream(path)) {}

  /// A failure is left for the reader to meet.
  void cover(std::uint64_t offset, std::uint64_t bytes) {
    done_ = std::max(done_, static_cast<off_t>(offset));
    const auto lacking = static_cast<off_t>(offset + bytes) - done_;
    if (lacking > 0) sendfile(nowhere_.descriptor(), file_.descriptor(), &done_, lacking);
  }

 private:
  File file_;
  File nowhere_{"/dev/null", O_WRONLY};
  off_t done_ = 0;
};

}  // namespace camtrig
