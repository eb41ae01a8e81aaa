#pragma once

#include <filesystem>
#include <vector>

#include "processing/jobs/setup.hpp"

namespace camtrig::jobs {

/// Whether `path` leads to `folder` or into it, once links are followed.
bool lies_under(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Where jobs may read and write, as the file system stands now. Each check throws UsageError, or
/// returns the path made absolute and free of symbolic links. A relative one starts at the
/// recordings.
class Confinement {
 public:
  explicit Confinement(const Setup& setup);

  /// Also checks a folder's entries, and a file's neighbours of the same stem.
  std::filesystem::path readable(const std::filesystem::path& path) const;
  std::filesystem::path writable(const std::filesystem::path& path) const;
  /// Checks every path of `job`.
  void admit(const Job& job) const;

 private:
  std::filesystem::path allowed(const std::filesystem::path& path) const;

  std::vector<std::filesystem::path> recordings_;
  std::vector<std::filesystem::path> roots_;
  std::vector<std::filesystem::path> private_;
  std::vector<std::filesystem::path> plugins_;
};

}  // namespace camtrig::jobs
