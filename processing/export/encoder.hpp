#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/frame_layout.hpp"
#include "formats/child_process.hpp"

namespace camtrig {

/// Feeds grey frames to an ffmpeg that writes them to a file. Every failure is an Error.
class Encoder {
 public:
  /// Time passes in ticks, `fps` a second. `options` choose the codec and the container.
  Encoder(std::filesystem::path path, const FrameLayout& layout, double fps,
          const std::vector<std::string>& options);

  /// Ticks must rise. `pixels` have no padding.
  void write(std::int64_t tick, std::span<const std::byte> pixels);
  void finish();

 private:
  void send(std::span<const std::byte> bytes);
  [[noreturn]] void fail();

  std::filesystem::path path_;
  std::optional<ChildProcess> ffmpeg_;
};

}  // namespace camtrig
