#include <nlohmann/json.hpp>

#include "daemon/cli/commands.hpp"
#include "daemon/cli/frame_size.hpp"
#include "daemon/cli/output.hpp"
#include "daemon/counted.hpp"
#include "daemon/doctor/checks.hpp"

namespace camtrig::cli {

void doctor(const Arguments& arguments) {
  using namespace camtrig::doctor;
  const Settings settings = load_settings(arguments.settings);
  std::optional<FrameLayout> layout;
  if (arguments.camera_size) layout = layout_for(*arguments.camera_size, arguments.bits, 16384);
  std::vector<Needs> cameras;
  cameras.reserve(settings.cameras.size());
  for (const CameraSettings& camera : settings.cameras) cameras.push_back(needs_of(camera, layout));

  std::vector disks{try_disk("recording.dir", settings.recording.dir)};
  if (const auto& second = settings.recording.second_dir)
    disks.push_back(try_disk("recording.second_dir", *second));

  const std::vector<Check> checks = examine(cameras, read_kernel("/"), disks, find_gpu());
  const auto failures = std::ranges::count(checks, Level::failure, &Check::level);
  Json list = Json::array();
  for (const Check& check : checks) {
    const char* level = level_names.at(static_cast<int>(check.level));
    list.push_back({{"name", check.name},
                    {"level", level},
                    {"finding", check.finding},
                    {"fix", check.fix.empty() ? Json() : Json(check.fix)}});
    if (arguments.json) continue;
    fmt::print("{:8} {:15} {}\n", level, check.name, check.finding);
    if (!check.fix.empty()) fmt::print("{:>24} {}\n", "fix:", check.fix);
  }
  if (arguments.json) print_json({{"ok", failures == 0}, {"checks", list}});
  if (failures > 0)
    throw Error("{} failed, so this rig will lose frames", counted(failures, "check"));
}

}  // namespace camtrig::cli
