#pragma once

#include <tiffio.h>

#include <cstdarg>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/file.hpp"
#include "formats/file_window.hpp"

namespace camtrig {

/// An open TIFF file whose faults become Errors. libtiff reads through this class, because it
/// passes over some reads beyond a file's end, and would take a truncated stack for a short one.
class TiffFile {
 public:
  explicit TiffFile(const std::filesystem::path& path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }
  const std::filesystem::path& path() const { return file_.path(); }
  std::uint64_t size() const { return size_; }

  /// A tag of the current directory, or its default. `T` is the type that libtiff documents.
  template <class T>
  T tag(std::uint32_t name, T otherwise = {}) const {
    TIFFGetFieldDefaulted(get(), name, &otherwise);
    return otherwise;
  }

  /// Goes to the next directory, unless this is the last. Throws if it cannot be read.
  bool next_directory();

  /// Whether the bytes at `offset` start as the directory at `model` does, and link to no other.
  /// libtiff would go through the whole chain to get there.
  bool is_last_directory_like(std::uint64_t offset, std::uint64_t model) const;

  /// Where the current page's pixels are, if they lie uncompressed and in one piece.
  std::optional<std::uint64_t> plain_pixels_at() const;
  /// Reads a page's pixels past libtiff, and checks them as `part`.
  void read_at(std::uint64_t offset, std::span<std::byte> pixels, std::string_view part);

  /// Makes every read come from `bytes` further into the file.
  void shift_reads(std::uint64_t bytes) { shift_ = bytes; }

  /// Throws unless the last call of libtiff, which was to read `part`, `succeeded` on whole data.
  void check(bool succeeded, std::string_view part);

 private:
  static tmsize_t read(thandle_t self, void* into, tmsize_t count);
  static toff_t seek(thandle_t self, toff_t offset, int whence);
  static int note_error(TIFF* tiff, void* self, const char* module, const char* format,
                        std::va_list arguments);
  static int note_warning(TIFF* tiff, void* self, const char* module, const char* format,
                          std::va_list arguments);

  File file_;
  std::uint64_t size_;
  FileWindow window_{file_, 2048};  ///< libtiff reads a directory in five pieces or more.
  FileWindow small_pages_{file_, std::min(cached_bytes, size_)};
  std::uint64_t position_ = 0;
  std::uint64_t shift_ = 0;
  std::string fault_;    ///< One that libtiff would pass over.
  std::string message_;  ///< libtiff's first since the last check.
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace camtrig
