#include "daemon/cli/csv_file.hpp"

#include "core/error.hpp"

namespace camtrig::cli {

CsvFile::CsvFile(std::filesystem::path path)
    : path_(std::move(path)),
      file_(path_, path_ == standard_output ? std::ios::app : std::ios::out) {
  expect_written();
}

void CsvFile::write(std::string_view rows) {
  file_ << rows;
  expect_written();
}

void CsvFile::flush() {
  file_.flush();
  expect_written();
}

void CsvFile::expect_written() const {
  if (!file_) throw Error("cannot write {}: {}", path_.native(), errno_text());
}

}  // namespace camtrig::cli
