#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/region.hpp"
#include "processing/fpm/input/leds.hpp"
#include "processing/fpm/model/aberration.hpp"
#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

constexpr int max_upsample = 32;

struct Optics {
  double wavelength_um = 0;
  double na = 0;
  double pixel_um = 0;  ///< At the sample.
  double height_mm = 0;

  /// How many samples of the spectrum of `pixels` pixels make up a sine of 1.
  double samples_per_sine(int pixels) const { return pixels * pixel_um / wavelength_um; }
  /// Of the angle of an LED that lies `mm` beside a point of the sample.
  Point sines(Point mm) const { return mm * (1 / std::hypot(mm.x, mm.y, height_mm)); }
  /// The defocus that turns the phase at the pupil's rim by pi.
  double focal_depth_um() const { return wavelength_um / (na * na); }
};

/// One frame and its LED.
struct Shot {
  int place = 0;  ///< Among a tile's frames.
  Point led_mm;
  double dark = 0;
  double gain = 1;  ///< Intensity for each grey level above `dark`.
};

/// What is known before any frame is looked at.
struct Experiment {
  Optics optics;
  std::vector<Shot> shots;
  int places = 0;  ///< Frames in a tile, lost ones included.
  Point middle;    ///< Of the uncropped frame, in pixels.
  Region field;
  int free_border = 0;  ///< Of a tile, in pixels, where the field goes on beyond it.

  Point mm_from_middle(const Region& region) const {
    return (Point{region.x + region.width / 2.0, region.y + region.height / 2.0} - middle) *
           (optics.pixel_um / 1e3);
  }
};

/// Each of the last four is a half turn of the one four before it.
enum class Orientation : std::uint8_t {
  as_given,
  mirror_x,
  turn_90,
  transpose,
  turn_180,
  mirror_y,
  turn_270,
  antitranspose
};
inline constexpr std::array orientation_names{"as_given", "mirror_x", "turn_90",  "transpose",
                                              "turn_180", "mirror_y", "turn_270", "antitranspose"};

/// `converging` is how a board's spherical waves look if its layout is wrong by a half turn.
enum class Wavefront : std::uint8_t { spherical, plane, converging };
inline constexpr std::array wavefront_names{"spherical", "plane", "converging"};

/// 1 if the light spreads from the LEDs, as in free space.
constexpr double divergence(Wavefront wavefront) { return 1 - static_cast<int>(wavefront); }

/// The frames that a tile leaves out: those seen to be half lit, or also all that may be.
enum class Dropped : std::uint8_t { none, half_lit, near_rim };

/// What the user gives or the search finds: how the frames came about.
struct Model {
  Orientation orientation = Orientation::as_given;
  double rotation_deg = 0;
  Point offset_mm;
  Wavefront wavefront = Wavefront::spherical;
  double defocus_um = 0;
  Aberration aberration;  ///< Besides `defocus_um`.

  bool rounds_angles = false;  ///< To whole samples of the spectrum, for the rim too.
  bool has_bowl = false;       ///< Whether the wavefront's phase is told apart from the sample's.
  bool removes_stray_light = true;
  Dropped dropped = Dropped::half_lit;
  PupilStep pupil_step = PupilStep::gauss_newton;

  /// In the picture's axes, without the offset.
  Point turned(Point led_mm) const;
  /// Of an LED's angle at a point of the sample.
  Point sines(const Optics& optics, Point led_mm, Point sample_mm) const {
    return optics.sines(turned(led_mm) + offset_mm - sample_mm * divergence(wavefront));
  }
  /// The bowl's phase one pixel from a tile's middle.
  double bowl(const Optics& optics) const;
};

/// Makes room for every LED at each of the regions, which are all of one size.
Shape shape_for(const Experiment& experiment, const Model& model, std::span<const Region> regions);

/// The pupil that the solver starts from.
Field first_pupil(const Optics& optics, const Model& model, const Shape& shape);

/// The spectrum of an empty sample that passes `intensity`.
Field first_object(const Optics& optics, const Model& model, const Shape& shape, double intensity);

}  // namespace camtrig::fpm
