#include "tests/faults/audit.hpp"

#include <algorithm>

#include "capture/sidecar.hpp"
#include "core/error.hpp"
#include "formats/cine_reader.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {

namespace fs = std::filesystem;
using nlohmann::json;

std::vector<fs::path> files_in(const fs::path& dir, std::string_view ending) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const auto& file : fs::directory_iterator(dir, absent))
    if (file.path().native().ends_with(ending)) files.push_back(file);
  std::ranges::sort(files);
  return files;
}

json audit_recording(const fs::path& recording, const SparkClip& clip) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw Error("{}: {}", recording.native(), what);
  };
  require(check_recording(recording, clip.layout).has_value(), "it has no sidecar");
  json sidecar = json::parse(read_file(sidecar_path(recording)));
  const auto missing =
      sidecar.at("missing").get<std::vector<std::pair<FrameNumber, FrameNumber>>>();
  require(sidecar.at("path") == recording.native(), "its sidecar names another file");
  require(missing.empty() || sidecar.at("complete") == false, "it is wrongly marked complete");

  CineReader reader(recording);
  std::vector<std::byte> pixels(clip.layout.bytes());
  std::int64_t stored = 0;
  for (FrameNumber frame = sidecar.at("first"), last = sidecar.at("last"); frame <= last; ++frame) {
    if (std::ranges::any_of(missing,
                            [&](auto gap) { return gap.first <= frame && frame <= gap.second; }))
      continue;
    require(reader.read(pixels) && reader.annotation().number == frame, "a frame is not listed");
    require(pixels == clip.picture(frame), "a frame is not the camera's");
    ++stored;
  }
  require(!reader.read(pixels), "it has frames past its last");
  sidecar["stored"] = stored;
  return sidecar;
}

std::vector<json> audit(const fs::path& dir, const SparkClip& clip) {
  std::vector<json> sidecars;
  for (const fs::path& recording : files_in(dir, ".cine"))
    sidecars.push_back(audit_recording(recording, clip));
  std::ranges::sort(sidecars, {},
                    [](const json& sidecar) { return sidecar.at("frame").get<FrameNumber>(); });
  return sidecars;
}

}  // namespace camtrig::test
