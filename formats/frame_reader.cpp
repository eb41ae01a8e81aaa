#include "formats/frame_reader.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "formats/readers.hpp"
#include "formats/signature.hpp"

namespace camtrig {

std::unique_ptr<FrameReader> open_reader(const std::filesystem::path& path) {
  std::error_code reported_below;
  if (is_directory(path, reported_below)) return open_folder(path);
  const Opener open = opener_for(path);
  // A stream of JPEG frames starts like one image, and a photo may have a preview after it.
  const bool is_stream = boost::iequals(path.extension().native(), ".mjpeg") ||
                         boost::iequals(path.extension().native(), ".mjpg");
  return open != nullptr && !is_stream ? open(path) : open_video(path);
}

}  // namespace camtrig
