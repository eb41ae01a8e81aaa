#include "formats/tiff_file.hpp"

#include <endian.h>

#include <array>
#include <cstdio>

#include "formats/clip_errors.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig {
namespace {

constexpr const char* too_short = "the file ends too soon";

std::string text_of(const char* format, std::va_list arguments) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  return text.data();
}

}  // namespace

TiffFile::TiffFile(const std::filesystem::path& path)
    : file_(open_to_stream(path)), size_(file_.size()) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 8 * max_frame_pixels);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_warning, this);
  // "m": a mapped file would count as our memory. "c": a large strip is read in one piece.
  tiff_.reset(TIFFClientOpenExt(
      "TIFF", "rmc", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
      [](thandle_t) { return 0; },
      [](thandle_t self) { return static_cast<TiffFile*>(self)->size_; }, nullptr, nullptr,
      options.get()));
  check(tiff_ != nullptr, "its first page");
}

bool TiffFile::next_directory() {
  if (TIFFLastDirectory(get())) return false;
  const std::string part =
      fmt::format("page {}, and any after it,", TIFFCurrentDirectory(get()) + 1);
  check(TIFFReadDirectory(get()), part);
  return true;
}

void TiffFile::check(bool succeeded, std::string_view part) {
  const std::string fault = std::exchange(fault_, "");
  const std::string message = std::exchange(message_, "");
  if (succeeded && fault.empty()) return;
  const std::string& cause = fault.empty() ? message : fault;
  throw damaged(path(), fmt::format("{} cannot be read ({})", part,
                                    cause.empty() ? "its directory is not valid" : cause));
}

bool TiffFile::is_last_directory_like(std::uint64_t offset, std::uint64_t model) const {
  // A count of entries, the entries, which start with the page's kind or size, and the link.
  const bool is_big = TIFFIsBigTIFF(get());
  const std::size_t count_bytes = is_big ? 8 : 2;
  const std::size_t entry_bytes = is_big ? 20 : 12;
  const std::size_t link_bytes = is_big ? 8 : 4;
  const std::size_t start_bytes = count_bytes + 2 * entry_bytes;
  if (read_text(file_, offset, start_bytes) != read_text(file_, model, start_bytes)) return false;
  const bool is_swapped = TIFFIsByteSwapped(get());
  const auto entries =
      read_value<std::uint16_t>(file_, is_swapped ? offset + count_bytes - 2 : offset).value_or(0);
  const std::uint64_t link =
      offset + count_bytes + entry_bytes * (is_swapped ? be16toh(entries) : entries);
  return read_text(file_, link, link_bytes) == std::string(link_bytes, '\0');
}

std::optional<std::uint64_t> TiffFile::plain_pixels_at() const {
  if (tag<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || TIFFIsTiled(get()) ||
      tag<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB)
    return std::nullopt;
  if (tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE &&
      tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) > 1)
    return std::nullopt;
  const std::uint64_t start = TIFFGetStrileOffset(get(), 0);
  const std::uint64_t strip_bytes = TIFFStripSize64(get());
  const std::uint32_t strips = TIFFNumberOfStrips(get());
  for (std::uint32_t strip = 1; strip < strips; ++strip)
    if (TIFFGetStrileOffset(get(), strip) != start + strip * strip_bytes) return std::nullopt;
  // A page that was never filled has no place.
  return start > 0 && start < size_ ? std::optional(start) : std::nullopt;
}

void TiffFile::read_at(std::uint64_t offset, std::span<std::byte> pixels, std::string_view part) {
  const std::size_t got = pixels.size() <= small_frame_bytes
                              ? small_pages_.read_at(offset + shift_, pixels)
                              : file_.read_at(offset + shift_, pixels);
  if (got < pixels.size()) fault_ = too_short;
  check(true, part);
}

tmsize_t TiffFile::read(thandle_t self, void* into, tmsize_t count) {
  TiffFile& file = *static_cast<TiffFile*>(self);
  const std::span bytes(static_cast<std::byte*>(into), count);
  const std::uint64_t at = file.position_ + file.shift_;
  try {
    const std::size_t got = at < file.size_ ? file.window_.read_at(at, bytes) : 0;
    if (got < bytes.size()) file.fault_ = too_short;
    file.position_ += got;
    return static_cast<tmsize_t>(got);
  } catch (const Error& error) {
    file.fault_ = error.what();
    return 0;
  }
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int whence) {
  TiffFile& file = *static_cast<TiffFile*>(self);
  if (whence == SEEK_CUR) offset += file.position_;
  if (whence == SEEK_END) offset += file.size_;
  return file.position_ = offset;
}

int TiffFile::note_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                         std::va_list arguments) {
  std::string& message = static_cast<TiffFile*>(self)->message_;
  if (message.empty()) message = text_of(format, arguments);
  return 1;  // Handled: libtiff prints nothing.
}

/// libjpeg only warns of missing data, and makes pixels up.
int TiffFile::note_warning(TIFF* /*tiff*/, void* self, const char* module, const char* format,
                           std::va_list arguments) {
  if (module != nullptr && std::string_view(module) == "JPEGLib")
    static_cast<TiffFile*>(self)->fault_ = text_of(format, arguments);
  return 1;
}

}  // namespace camtrig
