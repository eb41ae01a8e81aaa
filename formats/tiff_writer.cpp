#include "formats/tiff_writer.hpp"

#include <fcntl.h>
#include <tiff.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/raw_bytes.hpp"

namespace camtrig {
namespace {

// The head of the file. A directory's values that do not fit in it lie here too.
constexpr std::uint64_t first_directory_at = 16;
constexpr std::uint64_t resolution_at = 384;
constexpr std::uint64_t description_at = 400;
constexpr std::uint64_t pixels_at = 1024;
/// The directories after the first are this far apart.
constexpr std::uint64_t directory_bytes = 256;

struct Entry {
  std::uint16_t tag;
  std::uint16_t type;
  std::uint64_t value;  ///< Or where it is.
  std::uint64_t count = 1;
};

void append_number(std::string& bytes, std::uint64_t value, std::size_t size) {
  bytes.append(reinterpret_cast<const char*>(&value), size);
}

/// Pixels a centimetre, as a numerator in the low half and a denominator in the high one.
std::uint64_t resolution_of(double pixel_micrometres) {
  const double pixels = std::clamp(1e4 / pixel_micrometres, 1e-6, 4e9);
  const auto denominator = static_cast<std::uint64_t>(4e9 / std::max(pixels, 1.0));
  return std::llround(pixels * static_cast<double>(denominator)) | denominator << 32;
}

}  // namespace

TiffWriter::TiffWriter(const std::filesystem::path& path, const TiffShape& shape,
                       std::uint64_t most_bytes)
    : file_(path, O_WRONLY | O_CREAT | O_EXCL),
      stream_(path, pixels_at),
      shape_(shape),
      most_bytes_(most_bytes),
      is_big_(!has_room()) {}

bool TiffWriter::has_room() const {
  return pixels_at + (pages() + 1) * (shape_.page_bytes() + directory_bytes) <= most_bytes_;
}

void TiffWriter::append(std::span<const std::byte> pixels) {
  stream_.write(pixels, buffers_);
  written_ += pixels.size();
}

void TiffWriter::finish(std::string_view description) {
  const std::uint64_t pixels_end = pixels_at + written_;
  const auto place_of = [&](std::int64_t page) {
    return page < pages() ? pixels_end + pixels_end % 2 + (page - 1) * directory_bytes : 0;
  };
  std::uint64_t at = pixels_end;
  for (std::int64_t page = 1; page < pages(); ++page) {
    const std::string bytes =
        std::string(place_of(page) - at, '\0') + directory(page, place_of(page + 1), "");
    stream_.write(std::as_bytes(std::span(bytes)), buffers_);
    at += bytes.size();
  }
  stream_.release(buffers_);
  stream_.finish();

  std::string head = "II";
  append_number(head, is_big_ ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2);
  if (is_big_) append_number(head, sizeof(std::uint64_t), 4);
  append_number(head, first_directory_at, 8);
  write_text(file_, 0, head);
  write_text(file_, first_directory_at, directory(0, place_of(1), description));
  write_text(file_, description_at, description);
  if (shape_.pixel_micrometres)
    file_.write_at(resolution_at, bytes_of(resolution_of(*shape_.pixel_micrometres)));
}

std::string TiffWriter::directory(std::int64_t page, std::uint64_t next,
                                  std::string_view description) const {
  const std::size_t offset_bytes = is_big_ ? 8 : 4;
  const std::uint16_t offset_type = is_big_ ? TIFF_LONG8 : TIFF_LONG;
  const auto height = static_cast<std::uint64_t>(shape_.height);
  std::vector<Entry> entries{
      {TIFFTAG_IMAGEWIDTH, TIFF_LONG, static_cast<std::uint64_t>(shape_.width)},
      {TIFFTAG_IMAGELENGTH, TIFF_LONG, height},
      {TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, static_cast<std::uint64_t>(shape_.sample_bits)},
      {TIFFTAG_COMPRESSION, TIFF_SHORT, COMPRESSION_NONE},
      {TIFFTAG_PHOTOMETRIC, TIFF_SHORT, PHOTOMETRIC_MINISBLACK},
      {TIFFTAG_STRIPOFFSETS, offset_type, pixels_at + page * shape_.page_bytes()},
      {TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, 1},
      {TIFFTAG_ROWSPERSTRIP, TIFF_LONG, height},
      {TIFFTAG_STRIPBYTECOUNTS, offset_type, shape_.page_bytes()}};
  if (shape_.sample_bits == 32)
    entries.push_back({TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, SAMPLEFORMAT_IEEEFP});
  if (!description.empty())
    entries.push_back(
        {TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, description_at, description.size() + 1});
  if (shape_.pixel_micrometres && page == 0) {
    const std::uint64_t value = is_big_ ? resolution_of(*shape_.pixel_micrometres) : resolution_at;
    entries.insert(entries.end(), {{TIFFTAG_XRESOLUTION, TIFF_RATIONAL, value},
                                   {TIFFTAG_YRESOLUTION, TIFF_RATIONAL, value},
                                   {TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, RESUNIT_CENTIMETER}});
  }
  std::ranges::sort(entries, {}, &Entry::tag);

  std::string bytes;
  bytes.reserve(directory_bytes);
  append_number(bytes, entries.size(), is_big_ ? 8 : 2);
  for (const Entry& entry : entries) {
    append_number(bytes, entry.tag, 2);
    append_number(bytes, entry.type, 2);
    append_number(bytes, entry.count, offset_bytes);
    append_number(bytes, entry.value, offset_bytes);
  }
  append_number(bytes, next, offset_bytes);
  return bytes;
}

void write_float_tiff(const std::filesystem::path& path, std::span<const float> values,
                      std::int64_t width, std::optional<double> pixel_micrometres) {
  TiffWriter writer(path, {width, std::ssize(values) / width, 32, pixel_micrometres});
  writer.append(std::as_bytes(values));
  writer.finish();
}

}  // namespace camtrig
