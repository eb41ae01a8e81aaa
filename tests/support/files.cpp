#include "tests/support/files.hpp"

#include <fcntl.h>

#include <cstdlib>

#include "core/error.hpp"
#include "core/file.hpp"

namespace camtrig::test {

TempDir::TempDir() {
  std::string name = std::filesystem::temp_directory_path() / "camtrig-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot create {}: {}", name, errno_text());
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string read_file(const std::filesystem::path& path) {
  const File file(path, O_RDONLY);
  std::string contents(file.size(), '\0');
  contents.resize(file.read_at(0, std::as_writable_bytes(std::span(contents))));
  return contents;
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  File(path, O_WRONLY | O_CREAT | O_TRUNC).write_at(0, std::as_bytes(std::span(contents)));
}

std::optional<std::filesystem::path> public_data(const std::filesystem::path& name) {
  const char* folder = std::getenv("CAMTRIG_DATA");  // NOLINT(concurrency-mt-unsafe): never set
  if (folder == nullptr || !std::filesystem::exists(folder / name)) return std::nullopt;
  return folder / name;
}

}  // namespace camtrig::test
