#include "formats/frame_reader.hpp"

#include "formats/readers.hpp"
#include "formats/signature.hpp"

namespace camtrig {

std::unique_ptr<FrameReader> open_reader(const std::filesystem::path& path) {
  std::error_code reported_below;
  if (is_directory(path, reported_below)) return open_folder(path);
  const Opener open = opener_for(path);
  return open != nullptr ? open(path) : open_video(path);
}

}  // namespace camtrig
