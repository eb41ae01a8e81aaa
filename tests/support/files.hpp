#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace camtrig::test {

/// A new directory that is removed with all in it.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

/// A file of the public data under $CAMTRIG_DATA. Where it is absent the test must skip.
std::optional<std::filesystem::path> public_data(const std::filesystem::path& name);

}  // namespace camtrig::test
