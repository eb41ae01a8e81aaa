#pragma once

#include "core/file.hpp"
#include "formats/checksum.hpp"
#include "formats/cine_header.hpp"
#include "formats/file_window.hpp"
#include "formats/frame_reader.hpp"

namespace camtrig {

/// Reads a Phantom .cine file or one of our recordings, whose checksums it verifies.
class CineReader : public FrameReader {
 public:
  explicit CineReader(const std::filesystem::path& path);

  const ClipInfo& info() const override { return info_; }
  std::optional<FrameStamp> read(std::span<std::byte> pixels) override;
  std::int64_t skip_towards(FrameNumber number) override;

  /// Before the first read: makes it give the frame that has `index` before it in the file.
  void skip_to(std::int64_t index) { index_ = index; }

  bool is_ours() const { return header_.is_ours; }
  /// In one of our recordings, that of the frame last read.
  const cine::Annotation& annotation() const { return annotation_; }

 private:
  void find_blocks();
  template <class T>
  T value_at(FileWindow& window, std::uint64_t offset) const;
  std::optional<std::uint64_t> offset_of(std::int64_t index);
  std::optional<FrameNumber> number_if_whole(std::int64_t index);
  void read_pixels(std::uint64_t offset, std::span<std::byte> pixels);
  FrameStamp read_our_frame(std::uint64_t offset, std::span<std::byte> pixels);
  FrameStamp read_phantom_frame(std::uint64_t offset, std::span<std::byte> pixels);
  [[noreturn]] void fail(std::string_view fault) const;

  File file_;
  cine::Header header_;
  ClipInfo info_;
  PlainRows rows_;
  RawFrames frames_;
  FileWindow offsets_{file_, 4096};
  FileWindow times_{file_, 4096};
  FileWindow exposures_{file_, 4096};
  std::optional<std::uint64_t> times_at_;
  std::optional<std::uint64_t> exposures_at_;
  std::int64_t index_ = 0;
  cine::Annotation annotation_{.number = -1};
};

}  // namespace camtrig
