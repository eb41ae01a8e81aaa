#pragma once

#include <optional>

#include "processing/image/engine.hpp"
#include "processing/sdk/stage.hpp"
#include "processing/sdk/text_file.hpp"

namespace camtrig::image {

/// The tables of what a chain finds, beside the output.
class Tables {
 public:
  static std::vector<stage::Path> paths(const Chain& chain, const stage::Path& output);

  Tables(const Chain& chain, const stage::Path& output, int width);

  void add(FrameNumber frame, const Findings& findings);
  /// Also reports what they come to over all frames.
  void finish(const stage::Run& run);

 private:
  struct Record {
    std::int64_t level;
    FrameNumber frame;
    int place;
  };

  void report(const stage::Run& run, const std::string& key, const Record& record) const;

  int width_;
  std::optional<stage::TextFile> components_;
  std::optional<stage::TextFile> extremes_;
  std::int64_t component_count_ = 0;
  Record least_{.level = 1 << 16};
  Record most_{.level = -1};
};

}  // namespace camtrig::image
