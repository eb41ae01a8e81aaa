#include "formats/video_container.hpp"

#include <endian.h>
#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <string_view>

#include "formats/raw_bytes.hpp"

namespace camtrig {
namespace {

/// Chunks and boxes are named by four printable characters.
bool is_name(std::string_view name) {
  return name.size() == 4 && std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; });
}

/// Follows an AVI's chunks, into every list if `deep`.
bool avi_is_whole(const File& file, bool deep) {
  const std::uint64_t file_end = file.size();
  std::uint64_t riff_end = 0;
  for (std::uint64_t at = 0; at < file_end;) {
    const std::string name = read_text(file, at, 4);
    if (at >= riff_end && name != "RIFF") return true;  // Padding after the last part.
    const auto size = read_value<std::uint32_t>(file, at + 4);
    if (!size || !is_name(name)) return false;
    // A file that was written to a pipe leaves the sizes of its lists open.
    const bool is_list = name == "RIFF" || name == "LIST";
    const bool is_open = is_list && *size == UINT32_MAX;
    const std::uint64_t end = is_open ? file_end : at + 8 + *size;
    if (end > file_end) return false;
    if (name == "RIFF") riff_end = end;
    at = is_list && (deep || is_open) ? at + 12 : end + end % 2;
  }
  return true;
}

bool mov_is_whole(const File& file) {
  const std::uint64_t file_end = file.size();
  for (std::uint64_t at = 0; at < file_end;) {
    const std::string name = read_text(file, at + 4, 4);
    std::uint64_t size = be32toh(read_value<std::uint32_t>(file, at).value_or(0));
    if (size == 1) size = be64toh(read_value<std::uint64_t>(file, at + 8).value_or(UINT64_MAX));
    if (size < 8 || !is_name(name)) return true;  // It runs to the end, or is a maker's trailer.
    if (size > file_end - at) return name != "mdat" && name != "moov" && name != "moof";
    at += size;
  }
  return true;
}

/// A line of header, and then frames of one size, each after a mark.
bool y4m_is_whole(const File& file, const VideoFacts& facts) {
  const std::size_t header_bytes = read_text(file, 0, 256).find('\n') + 1;
  const std::uint64_t step = std::string_view("FRAME\n").size() + facts.y4m_frame_bytes;
  return (file.size() - header_bytes) % step == 0;
}

/// Where `mark` ends, if it is in the file's first few kilobytes.
std::optional<std::uint64_t> after_mark(const File& file, std::string_view mark) {
  const std::size_t at = read_text(file, 0, 16384).find(mark);
  return at == std::string::npos ? std::nullopt : std::optional(at + mark.size());
}

/// The file's length is 32 bytes after this first half of the identifier of its properties.
bool asf_is_whole(const File& file) {
  const auto at = after_mark(file, "\xa1\xdc\xab\x8c\x47\xa9\xcf\x11");
  return !at || read_value<std::uint64_t>(file, *at + 32) <= file.size();
}

/// The metadata give the file's length as a type byte and a big-endian double.
bool flv_is_whole(const File& file) {
  const auto at = after_mark(file, "filesize");
  if (!at) return true;
  const std::uint64_t stated = be64toh(read_value<std::uint64_t>(file, *at + 1).value_or(0));
  return std::bit_cast<double>(stated) <= static_cast<double>(file.size());
}

/// The last page, which is less than 64 KiB long, carries the flag for the end of its stream.
bool ogg_is_whole(const File& file) {
  constexpr std::uint64_t longest_page = 65536;
  const std::string tail =
      read_text(file, file.size() - std::min(file.size(), longest_page), longest_page);
  const std::size_t start = tail.rfind("OggS");
  constexpr std::size_t head_bytes = 27;
  if (start == std::string::npos || start + head_bytes > tail.size()) return false;
  const std::string_view page = std::string_view(tail).substr(start);
  // The head ends with a count of segments, and a byte for the length of each follows it.
  std::size_t bytes = head_bytes;
  for (const char segment :
       page.substr(head_bytes, static_cast<std::uint8_t>(page[head_bytes - 1])))
    bytes += 1 + static_cast<std::uint8_t>(segment);
  return (page[5] & 4) != 0 && bytes <= page.size();
}

/// A transport stream is all packets of 188 bytes, or of 192 or 204 with extras.
bool ts_is_whole(const File& file) {
  return std::ranges::any_of(std::initializer_list<int>{188, 192, 204},
                             [&](int packet) { return file.size() % packet == 0; });
}

}  // namespace

bool container_is_whole(const std::filesystem::path& path, const VideoFacts& facts,
                        std::int64_t frames_read) {
  const File file(path, O_RDONLY);
  if (facts.container == "avi") return avi_is_whole(file, frames_read != facts.frames);
  if (facts.container == "mov") return mov_is_whole(file);
  if (facts.container == "yuv4mpegpipe") return y4m_is_whole(file, facts);
  if (facts.container == "asf") return asf_is_whole(file);
  if (facts.container == "flv") return flv_is_whole(file);
  if (facts.container == "ogg") return ogg_is_whole(file);
  if (facts.container == "gif") return read_text(file, file.size() - 1, 1) == ";";
  if (facts.container == "mpegts") return ts_is_whole(file);
  return true;
}

}  // namespace camtrig
