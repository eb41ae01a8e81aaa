#include "processing/jobs/processes.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

namespace camtrig::jobs {

std::vector<pid_t> descendants(pid_t ancestor) {
  namespace fs = std::filesystem;
  std::vector<pid_t> family{ancestor};
  for (std::size_t i = 0; i < family.size(); ++i) {
    std::error_code ended;
    for (fs::directory_iterator thread(fmt::format("/proc/{}/task", family[i]), ended);
         !ended && thread != end(thread); thread.increment(ended)) {
      std::ifstream children(thread->path() / "children");
      for (pid_t child = 0; children >> child;) family.push_back(child);
    }
  }
  family.erase(family.begin());
  return family;
}

std::int64_t memory_of(const std::vector<pid_t>& processes) {
  std::int64_t kibibytes = 0;
  for (const pid_t process : processes) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    for (std::string line; std::getline(status, line);)
      for (const std::string_view label : {"RssAnon:", "RssShmem:", "VmSwap:"})
        if (line.starts_with(label)) kibibytes += std::stoll(line.substr(label.size()));
  }
  return kibibytes * 1024;
}

}  // namespace camtrig::jobs
