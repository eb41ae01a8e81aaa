#include "formats/frame_reader.hpp"

#include "formats/cine_reader.hpp"

namespace camtrig {

std::unique_ptr<FrameReader> open_reader(const std::filesystem::path& path) {
  return std::make_unique<CineReader>(path);
}

}  // namespace camtrig
