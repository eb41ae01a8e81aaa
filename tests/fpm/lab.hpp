#pragma once

#include "tests/cli/program.hpp"
#include "tests/fpm/microscope.hpp"

namespace camtrig::test {

/// A float TIFF as libtiff reads it.
struct FloatImage {
  explicit FloatImage(const std::filesystem::path& path);

  fpm::Size size;
  double pixel_um = 0;
  std::vector<float> values;
};

/// The folder that a run wrote.
struct Result {
  explicit Result(const std::filesystem::path& path);

  /// Its notes and warnings.
  std::string remarks() const { return report.at("notes").dump() + report.at("warnings").dump(); }

  std::filesystem::path folder;
  json report;
  Picture picture;
};

/// RMS errors, once the phase that all pixels share is taken out.
struct Errors {
  double amplitude = 0;  ///< As a share of the mean.
  double phase = 0;      ///< In radians.
  double both = 0;       ///< As complex numbers, as a share of the mean.
};

using Where = std::function<bool(int, int)>;

Errors errors_of(
    const Picture& result, const Picture& truth,
    const Where& where = [](int, int) { return true; });

/// Settings that leave the search nothing to do, for tests of something else.
inline const Words no_search{"defocus_um=0", "led_orientation=as_given", "led_rotation_deg=0",
                             "led_offset_mm=[0,0]", "recover_pupil=false"};

inline Words operator+(Words some, const Words& more) {
  some.insert(some.end(), more.begin(), more.end());
  return some;
}

/// A microscope's files in a folder of their own, and runs of the program on them.
class Lab {
 public:
  explicit Lab(const Microscope& microscope = {}) : Lab(microscope, microscope.specimen()) {}
  Lab(const Microscope& microscope, Picture sample);

  Words command(const Words& settings, const std::string& out = "out") const;
  Result solve(const Words& settings = {});

  TempDir dir;
  Picture truth;
  Frames frames;
  std::filesystem::path input = dir / "stack.tif";
  Words options{"--config", dir / "optics.toml"};
  std::string backend = "cpu";

 private:
  int runs_ = 0;
};

}  // namespace camtrig::test
