#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace camtrig::cli {

/// A file or pipe that a command writes rows to. A failure is an Error.
class CsvFile {
 public:
  static constexpr const char* standard_output = "/dev/stdout";

  explicit CsvFile(std::filesystem::path path);

  void write(std::string_view rows);
  void flush();

 private:
  void expect_written() const;

  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace camtrig::cli
