#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/file.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::stage {

/// A hidden folder in which a run's outputs are made, so that they appear whole or not at all. One
/// run at a time holds it; it goes when that ends, or after a kill with the next run to that path.
class Staging {
 public:
  /// `outputs` are absolute and in one folder, the main one first. Throws Error if one of them may
  /// not be written: none may replace any of `inputs`, nor anything else without `force`.
  Staging(const std::vector<Path>& outputs, std::vector<Path> inputs, bool force);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// Where the stage writes what becomes `output`.
  Path draft_of(const Path& output) const;
  Path scratch() const { return root_ / "scratch"; }
  /// With the drafts' paths changed to the final ones.
  std::string as_published(std::string text) const;

  /// Moves all that the stage wrote into place, the main output last, and returns the new paths.
  /// In a folder that exists, an earlier result is replaced and other files are left alone.
  std::vector<Path> publish() const;

 private:
  struct Steps;

  Path drafts() const { return root_ / "drafts"; }
  void expect_replaceable(const Path& path) const;
  void plan(const Path& draft, const Path& target, Steps& steps) const;

  Path main_;
  std::vector<Path> inputs_;
  bool force_;
  Path root_;
  std::optional<File> lock_;
};

/// "out/frames" from "out/frames/".
inline Path without_slash(const Path& path) {
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace camtrig::stage
