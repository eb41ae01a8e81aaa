#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

#include "formats/raw_bytes.hpp"

namespace camtrig {

/// Reads small values that lie close together, as in a table, with one system call for many.
class FileWindow {
 public:
  FileWindow(const File& file, std::size_t bytes) : file_(file), most_bytes_(bytes) {}

  /// Nothing if the file ends first.
  template <class T>
  std::optional<T> value_at(std::uint64_t offset) {
    if (!holds(offset, sizeof(T))) bytes_ = read_text(file_, start_ = offset, most_bytes_);
    if (!holds(offset, sizeof(T))) return std::nullopt;
    T value;
    std::memcpy(&value, &bytes_[offset - start_], sizeof value);
    return value;
  }

 private:
  bool holds(std::uint64_t offset, std::size_t size) const {
    return offset >= start_ && offset - start_ + size <= bytes_.size();
  }

  const File& file_;
  std::size_t most_bytes_;
  std::uint64_t start_ = 0;
  std::string bytes_;
};

}  // namespace camtrig
