#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/file.hpp"

namespace camtrig {

/// Reads small values that lie close together, as in a table, with one system call for many.
class FileWindow {
 public:
  FileWindow(const File& file, std::size_t bytes) : file_(file), bytes_(bytes) {}

  /// As File::read_at.
  std::size_t read_at(std::uint64_t offset, std::span<std::byte> into) {
    if (into.size() > bytes_.size()) return file_.read_at(offset, into);
    if (offset < start_ || offset - start_ + into.size() > held_)
      held_ = file_.read_at(start_ = offset, bytes_);
    const std::size_t count = std::min(into.size(), held_);
    std::copy_n(bytes_.data() + (offset - start_), count, into.data());
    return count;
  }

 private:
  const File& file_;
  std::vector<std::byte> bytes_;
  std::uint64_t start_ = 0;
  std::size_t held_ = 0;
};

}  // namespace camtrig
