#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/frame.hpp"
#include "core/frame_layout.hpp"

namespace camtrig {

struct ClipInfo {
  std::string format;  ///< For people: "cine", "TIFF stack".
  FrameLayout layout;
  std::optional<double> fps;
  /// How many frames to expect. A video's container may be wrong about it, or not say.
  std::optional<std::int64_t> frames;
  /// Whether stamps carry the UTC time of capture. If not, their `time` means nothing.
  bool has_times = false;
  /// How many more frames it lists as missing, wherever they are. Their numbers are skipped.
  std::int64_t missing = 0;
};

/// Streams a clip's frames in order, upright. Used by one thread at a time.
class FrameReader {
 public:
  virtual ~FrameReader() = default;

  virtual const ClipInfo& info() const = 0;

  /// Reads the next frame into `pixels`, which holds `layout.bytes()`; nothing at the clip's end.
  /// Numbers count from 0 and skip frames that the clip lists as missing. A truncated or damaged
  /// clip yields its whole frames and then throws an Error that says what is lacking.
  virtual std::optional<FrameStamp> read(std::span<std::byte> pixels) = 0;

  /// Passes over frames before frame `number`, if the format allows that without reading them, and
  /// returns how many. The last whole frame is always left to be read.
  virtual std::int64_t skip_towards(FrameNumber /*number*/) { return 0; }
};

/// Opens a file or a folder of images, whatever its format. Throws Error.
std::unique_ptr<FrameReader> open_reader(const std::filesystem::path& path);

}  // namespace camtrig
