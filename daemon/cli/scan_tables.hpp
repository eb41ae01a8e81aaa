#pragma once

#include <optional>
#include <vector>

#include "daemon/cli/commands.hpp"
#include "daemon/cli/csv_file.hpp"
#include "pipeline/frame_report.hpp"

namespace camtrig::cli {

/// The files that `--csv` and `--profiles` ask for.
class ScanTables {
 public:
  /// Throws UsageError if one would overwrite the input or the other, or mix with JSON.
  static void check(const Arguments& arguments, const CameraSettings& camera);
  static bool use_standard_output(const Arguments& arguments);

  explicit ScanTables(const Arguments& arguments);

  void add(const FrameReport& frame);
  void flush();

 private:
  std::optional<CsvFile> readings_;
  std::optional<CsvFile> profiles_;
  std::optional<UtcTime> start_;
  std::vector<double> cells_;
};

}  // namespace camtrig::cli
