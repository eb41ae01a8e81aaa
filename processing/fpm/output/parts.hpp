#pragma once

#include <filesystem>

#include "core/file.hpp"
#include "processing/fpm/output/sink.hpp"
#include "processing/fpm/remarks.hpp"

// A field may be solved in several runs, each of which leaves its share of the tiles in one file.

namespace camtrig::fpm {

inline constexpr auto part_extension = ".fpm";

/// One part's tiles are `first` up to `end`. There are none if the parts outnumber the tiles.
struct Share {
  int part = 0;
  int parts = 1;

  constexpr int first(int tiles) const {
    return static_cast<int>(std::int64_t{tiles} * part / parts);
  }
  constexpr int end(int tiles) const { return Share{part + 1, parts}.first(tiles); }
};

class PartWriter : public Sink {
 public:
  /// `findings` is text to pass on to the run that stitches.
  PartWriter(const std::filesystem::path& path, const Layout& layout, Share share,
             std::string findings);

  void add(const SolvedTile& tile) override;
  void finish(const Seconds& seconds) const;

 private:
  File file_;
  Layout layout_;
  Share share_;
  std::string findings_;
  std::uint64_t end_;
};

/// All parts of one run.
class Parts {
 public:
  static bool lie_in(const std::filesystem::path& folder);

  /// Throws Error if one is lacking, damaged, or from another run.
  explicit Parts(const std::filesystem::path& folder);

  const Layout& layout() const { return layout_; }
  const std::string& findings() const { return findings_; }
  /// Of all parts together.
  const Seconds& seconds() const { return seconds_; }

  void pour_into(Sink& sink, const OnProgress& progress) const;

 private:
  std::vector<std::filesystem::path> paths_;  ///< By part.
  Layout layout_;
  std::string findings_;
  Seconds seconds_;
};

}  // namespace camtrig::fpm
