#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/file.hpp"

namespace camtrig {

/// Frames up to this size take less time to copy than to ask the kernel for.
constexpr std::size_t small_frame_bytes = std::size_t{16} << 10;
/// Stays in the second-level cache between being read and being used.
constexpr std::size_t cached_bytes = std::size_t{256} << 10;

/// Reads things that lie close together, as in a table, with one system call for many.
class FileWindow {
 public:
  /// Each system call fetches `least_bytes` or more.
  FileWindow(const File& file, std::size_t least_bytes) : file_(file), least_bytes_(least_bytes) {}

  /// `count` bytes from `offset`, or fewer if the file ends first. Valid until the next call.
  std::span<const std::byte> view(std::uint64_t offset, std::size_t count) {
    if (offset < start_ || offset - start_ + count > held_) {
      const std::size_t wanted = std::max(count, least_bytes_);
      bytes_.resize(std::max(bytes_.size(), wanted));
      held_ = file_.read_at(offset, std::span(bytes_).first(wanted));
      start_ = offset;
    }
    return std::span(bytes_).subspan(offset - start_, std::min(count, held_));
  }

  /// As File::read_at.
  std::size_t read_at(std::uint64_t offset, std::span<std::byte> into) {
    if (into.size() > least_bytes_) return file_.read_at(offset, into);
    return std::ranges::copy(view(offset, into.size()), into.begin()).out - into.begin();
  }

 private:
  const File& file_;
  std::size_t least_bytes_;
  std::vector<std::byte> bytes_;
  std::uint64_t start_ = 0;
  std::size_t held_ = 0;
};

}  // namespace camtrig
