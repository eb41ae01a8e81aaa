#include "formats/frame_reader.hpp"

#include "formats/extension.hpp"
#include "formats/readers.hpp"
#include "formats/signature.hpp"

namespace camtrig {

std::unique_ptr<FrameReader> open_reader(const std::filesystem::path& path) {
  std::error_code reported_below;
  if (is_directory(path, reported_below)) return open_folder(path);
  const Opener open = opener_for(path);
  const std::string extension = extension_of(path);
  // An .mraw is bare pixels, which may start with anything.
  if (extension == ".mraw" || extension == ".cih" || extension == ".cihx") return open_mraw(path);
  // A stream of JPEG frames starts like one image, and a photo may have a preview after it.
  const bool is_stream = extension == ".mjpeg" || extension == ".mjpg";
  return open != nullptr && !is_stream ? open(path) : open_video(path);
}

}  // namespace camtrig
