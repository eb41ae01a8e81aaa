#include "processing/jobs/processes.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace camtrig::jobs {
namespace {

std::multimap<pid_t, pid_t> children_by_parent() {
  std::multimap<pid_t, pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    if (std::isdigit(entry.path().filename().c_str()[0]) == 0) continue;
    // "PID (NAME) STATE PARENT ...", where NAME may hold anything.
    std::string line;
    if (!std::getline(std::ifstream(entry.path() / "stat"), line, '\0')) continue;
    char state = 0;
    pid_t parent = 0;
    if (std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent)
      children.emplace(parent, std::stoi(line));
  }
  return children;
}

}  // namespace

std::vector<pid_t> descendants(pid_t ancestor) {
  auto children = children_by_parent();
  std::vector<pid_t> family{ancestor};
  for (std::size_t i = 0; i < family.size(); ++i)
    while (const auto child = children.extract(family[i])) family.push_back(child.mapped());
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
