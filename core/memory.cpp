#include "core/memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

namespace camtrig {
namespace {

/// The number after the word `label` in a file, or with no label its first word.
std::optional<std::int64_t> number_in(const std::filesystem::path& path,
                                      const std::string& label = "") {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) {
  }
  std::int64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

std::filesystem::path own_control_group() {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);)
    if (line.starts_with("0::/")) return line.substr(4);
  return {};
}

}  // namespace

std::int64_t available_memory() {
  std::int64_t bytes = number_in("/proc/meminfo", "MemAvailable:").value() * 1024;
  // Past a group's limit the kernel would kill the process instead of refusing it memory.
  for (std::filesystem::path group = own_control_group();; group = group.parent_path()) {
    const std::filesystem::path folder = "/sys/fs/cgroup" / group;
    if (const auto limit = number_in(folder / "memory.max"))
      bytes = std::min(bytes, *limit - number_in(folder / "memory.stat", "anon").value_or(0));
    if (group.empty()) return bytes;
  }
}

}  // namespace camtrig
