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
      : path_(std::move(path)),
        stream_(std::fopen(path_.c_str(), "rbe")),
        info_{.format = std::move(format), .frames = 1} {
    if (!stream_) throw Error("cannot open {}: {}", path_.native(), errno_text());
  }

  virtual void decode(std::byte* pixels) = 0;

  const std::filesystem::path& path() const { return path_; }
  std::FILE* stream() const { return stream_.get(); }
  const FrameLayout& layout() const { return info_.layout; }
  void set_layout(const FrameLayout& layout) { info_.layout = layout; }

 private:
  struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Close> stream_;
  ClipInfo info_;
  bool done_ = false;
};

}  // namespace camtrig
