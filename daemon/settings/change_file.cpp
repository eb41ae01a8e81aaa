#include "daemon/settings/change_file.hpp"

#include <fcntl.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "config/value_json.hpp"
#include "core/file.hpp"

namespace camtrig {
namespace {

constexpr int format_version = 1;

std::filesystem::path file_of(const std::filesystem::path& dir, const std::string& camera) {
  return dir / (camera + ".changes");
}

}  // namespace

std::vector<SettingChange> read_changes(const std::filesystem::path& dir,
                                        const std::string& camera) {
  std::vector<SettingChange> changes;
  const std::filesystem::path path = file_of(dir, camera);
  if (std::error_code unreadable; !std::filesystem::exists(path, unreadable)) return changes;
  try {
    const Json stored = Json::parse(std::ifstream(path));
    if (const int version = stored.at("version"); version > format_version)
      throw UsageError("{} has format version {}, and this camtrig reads up to {}: upgrade it",
                       path.native(), version, format_version);
    for (const Json& item : stored.at("changes")) {
      SettingChange& change = changes.emplace_back(SettingChange{
          item.at("key"), std::nullopt, item.at("replaced"), item.at("who"), item.at("time")});
      if (item.contains("value")) change.value = item.at("value").get<std::string>();
    }
  } catch (const Json::exception& error) {
    throw UsageError("{} is damaged or cannot be read: {}", path.native(), error.what());
  }
  return changes;
}

void write_changes(const std::filesystem::path& dir, const std::string& camera,
                   const std::vector<SettingChange>& changes) {
  Json list = Json::array();
  for (const SettingChange& change : changes) {
    if (camera_of(change.key) != camera) continue;
    list.push_back({{"key", change.key},
                    {"replaced", change.replaced},
                    {"who", change.who},
                    {"time", change.time}});
    if (change.value) list.back()["value"] = *change.value;
  }
  const std::string text =
      json_text({{"format", "camtrig changes"}, {"version", format_version}, {"changes", list}}, 2);

  std::filesystem::create_directory(dir);
  const std::filesystem::path path = file_of(dir, camera);
  const File draft(path.native() + ".new", O_WRONLY | O_CREAT | O_TRUNC);
  draft.write_at(0, std::as_bytes(std::span(text)));
  draft.sync();
  std::filesystem::rename(draft.path(), path);
  File(dir, O_RDONLY | O_DIRECTORY).sync();
}

std::filesystem::path set_changes_aside(const std::filesystem::path& dir,
                                        const std::string& camera) {
  std::filesystem::path aside = file_of(dir, camera).concat(".refused");
  std::error_code unreadable;
  std::filesystem::copy_file(file_of(dir, camera), aside,
                             std::filesystem::copy_options::overwrite_existing, unreadable);
  return aside;
}

}  // namespace camtrig
