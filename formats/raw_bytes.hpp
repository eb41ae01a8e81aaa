#pragma once

#include <fcntl.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/file.hpp"

namespace camtrig {

static_assert(std::endian::native == std::endian::little, "files are read as they lie in memory");

/// Opens a file that will be read from start to end, so that the kernel reads further ahead.
inline File open_to_stream(const std::filesystem::path& path) {
  File file(path, O_RDONLY);
  posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_SEQUENTIAL);
  return file;
}

template <class T>
std::span<const std::byte> bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

/// The `T` at `offset`, or nothing if the file ends first. `file` is a File or a FileWindow.
template <class T, class Source>
std::optional<T> read_value(Source& file, std::uint64_t offset) {
  T value{};
  if (file.read_at(offset, std::as_writable_bytes(std::span(&value, 1))) < sizeof value)
    return std::nullopt;
  return value;
}

/// `count` bytes from `offset`, or fewer if the file ends first.
inline std::string read_text(const File& file, std::uint64_t offset, std::size_t count) {
  std::string text(count, '\0');
  text.resize(file.read_at(offset, std::as_writable_bytes(std::span(text))));
  return text;
}

inline void write_text(const File& file, std::uint64_t offset, std::string_view text) {
  file.write_at(offset, std::as_bytes(std::span(text)));
}

}  // namespace camtrig
