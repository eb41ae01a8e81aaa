#include "formats/cine_check.hpp"

#include "core/error.hpp"
#include "formats/cine_reader.hpp"

namespace camtrig {

CineCheck check_cine(const std::filesystem::path& path) {
  CineReader reader(path);
  if (!reader.is_ours())
    throw Error("{} was not recorded by camtrig, so it has no checksums", path.native());
  std::vector<std::byte> pixels(reader.info().layout.bytes());
  RecordingChecksum checksum;
  std::vector<FrameRange> stored;
  while (reader.read(pixels)) {
    const FrameNumber number = reader.annotation().number;
    checksum.add(reader.annotation().checksum);
    if (stored.empty() || stored.back().last + 1 != number) stored.push_back({number, number});
    stored.back().last = number;
  }
  return {checksum.text(), std::move(stored)};
}

}  // namespace camtrig
