#pragma once

#include <cstdio>
#include <memory>
#include <utility>

#include "core/error.hpp"
#include "formats/frame_reader.hpp"

namespace camtrig {

/// A file of one image, as a clip of one frame.
class ImageReader : public FrameReader {
 public:
  const ClipInfo& info() const final { return info_; }

  std::optional<FrameStamp> read(std::span<std::byte> pixels) final {
    if (std::exchange(done_, true)) return std::nullopt;
    decode(pixels.data());
    return FrameStamp{};
  }

 protected:
  ImageReader(std::filesystem::path path, std::string format)
      : path_(std::move(path)), info_{.format = std::move(format), .frames = 1} {}

  virtual void decode(std::byte* pixels) = 0;

  const std::filesystem::path& path() const { return path_; }
  const FrameLayout& layout() const { return info_.layout; }
  void set_layout(const FrameLayout& layout) { info_.layout = layout; }

 private:
  std::filesystem::path path_;
  ClipInfo info_;
  bool done_ = false;
};

/// For the libraries that read from one.
using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

inline Stream open_stream(const std::filesystem::path& path) {
  Stream stream(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!stream) throw Error("cannot open {}: {}", path.native(), errno_text());
  return stream;
}

}  // namespace camtrig
