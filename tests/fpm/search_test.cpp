#include <numbers>
#include <valarray>

#include "formats/frame_reader.hpp"
#include "tests/fpm/lab.hpp"

// What a first run, with nothing set but the optics, makes of a microscope's faults.

namespace camtrig::test {
namespace {

using fpm::Point;

Result expect_faithful(Lab& lab, double phase_limit) {
  Result result = lab.solve();
  const Errors errors = errors_of(result.picture, lab.truth);
  EXPECT_LT(errors.amplitude, 0.02);
  EXPECT_LT(errors.phase, phase_limit);
  EXPECT_EQ(result.report.at("converged"), true);
  return result;
}

Result expect_faithful(const Microscope& microscope, double phase_limit = 0.02) {
  Lab lab(microscope);
  return expect_faithful(lab, phase_limit);
}

TEST(FirstTry, FindsDefocusAndAberration) {
  Lab lab({.defocus_um = -95, .astigmatism = 1, .coma = 0.4});
  const Result result = expect_faithful(lab, 0.02);
  EXPECT_NEAR(result.report.at("defocus_um"), -95, 1);
  EXPECT_EQ(result.report.at("led_orientation"), "as_given");
  EXPECT_EQ(result.report.at("led_offset_mm"), json({0, 0}));
  EXPECT_EQ(result.report.at("misfits").size(), 20);
  EXPECT_EQ(result.report.at("misfits").back(), result.report.at("misfit"));
  EXPECT_NEAR(FloatImage(result.folder / "phase.tif").pixel_um, 0.4, 1e-6);

  // Ten samples along x from the middle, of 14.49 to the rim.
  const FloatImage pupil(result.folder / "pupil_phase.tif");
  const int middle = pupil.size.height / 2 * pupil.size.width + pupil.size.width / 2;
  const double r = 10 / 14.49;
  const double expected = (std::numbers::pi * 95 / 53 + 1) * r * r + 0.4 * (3 * r * r - 2) * r;
  EXPECT_NEAR(std::remainder(pupil.values[middle + 10] - pupil.values[middle] - expected,
                             2 * std::numbers::pi),
              0, 0.05);
}

TEST(FirstTry, TellsStrongAstigmatismFromAMirroredBoard) {
  expect_faithful({.defocus_um = -40, .astigmatism = 3});
}

TEST(FirstTry, CopesWithOtherOpticsAndOddSizes) {
  expect_faithful({.size = {75, 50},
                   .optics = {0.63, 0.16, 1.1, 65},
                   .leds = fpm::led_grid(8, 8, 5, fpm::LedOrder::snake),
                   .defocus_um = 12});
}

TEST(FirstTry, ResolvesBarsThreeTimesFinerThanTheObjective) {
  // The objective's finest period is 5.3 µm. These bars repeat every 1.6 µm, or 4 result pixels.
  const Microscope microscope{.leds = fpm::led_grid(13, 13, 4, fpm::LedOrder::raster),
                              .defocus_um = 20,
                              .astigmatism = 0.5};
  Picture bars = microscope.specimen();
  for (int y = 60; y < 130; ++y)
    for (int x = 80; x < 100; ++x) bars.at(x, y) *= x % 4 < 2 ? 0.2 : 1;
  const Picture result = Lab(microscope, bars).solve().picture;
  for (int x = 80; x < 100; x += 4)
    EXPECT_LT(std::abs(result.at(x, 95)), 0.5 * std::abs(result.at(x + 2, 95)));
}

TEST(FirstTry, FindsTheBoardsOrientation) {
  const std::vector<std::pair<std::string, Point (*)(Point)>> boards{
      {"mirror_x", [](Point mm) { return Point{-mm.x, mm.y}; }},
      {"turn_90", [](Point mm) { return Point{-mm.y, mm.x}; }},
      {"transpose", [](Point mm) { return Point{mm.y, mm.x}; }}};
  for (const auto& [name, misplace] : boards)
    EXPECT_EQ(
        expect_faithful({.misplace = misplace, .defocus_um = 30}).report.at("led_orientation"),
        name);
}

TEST(FirstTry, KeepsTheLayoutAtAHalfTurnAndSaysSo) {
  Lab lab({.misplace = [](Point mm) { return mm * -1; }});
  Result result = lab.solve();
  EXPECT_EQ(result.report.at("led_orientation"), "as_given");
  EXPECT_THAT(result.remarks(), testing::AllOf(HasSubstr("half turn"), HasSubstr("turn_180")));
  for (Wave& value : result.picture.values) value = std::conj(value);
  EXPECT_LT(errors_of(result.picture, lab.truth).both, 0.02);
  EXPECT_LT(errors_of(lab.solve({"led_orientation=turn_180"}).picture, lab.truth).both, 0.02);
}

TEST(FirstTry, FindsTheBoardsOffsetAndRotation) {
  const auto misplace = [](Point mm) {
    const Wave turned = Wave{mm.x, mm.y} * std::polar(1.0, 6 * std::numbers::pi / 180);
    return Point{turned.real() + 4.6, turned.imag() - 1.3};
  };
  const json report = expect_faithful({.misplace = misplace, .defocus_um = 20}, 0.05).report;
  EXPECT_NEAR(report.at("led_offset_mm").at(0), 4.6, 0.2);
  EXPECT_NEAR(report.at("led_offset_mm").at(1), -1.3, 0.2);
  EXPECT_NEAR(report.at("led_rotation_deg"), 6, 0.6);
}

TEST(FirstTry, FindsALargeRotationOutOfFocus) {
  const auto misplace = [](Point mm) { return fpm::Model{.rotation_deg = 20}.turned(mm); };
  const json report = expect_faithful({.misplace = misplace, .defocus_um = 60}, 0.05).report;
  EXPECT_NEAR(report.at("led_rotation_deg"), 20, 0.6);
}

TEST(FirstTry, TakesOffStrayLight) {
  const auto glow = [](double intensity, int, int, Point sines) {
    return intensity + (sines.length() > 0.1 ? 0.003 + 0.005 * sines.x : 0);
  };
  EXPECT_THAT(expect_faithful({.spoil = glow}).remarks(), HasSubstr("Stray light"));
}

TEST(FirstTry, LeavesOutHalfLitFrames) {
  const auto shadow = [](double intensity, int x, int, Point sines) {
    return sines.length() > 0.09 && sines.length() < 0.1 && x > 20 ? 0.03 * intensity : intensity;
  };
  EXPECT_EQ(expect_faithful({.optics = {0.53, 0.1, 1.6, 85}, .spoil = shadow})
                .report.at("half_lit_frames_dropped"),
            4);
}

TEST(FirstTry, SaysWhenItDidNotConverge) {
  Lab lab;
  EXPECT_THAT(lab.solve(no_search + Words{"passes=1"}).remarks(), HasSubstr("more passes"));
  lab.options.clear();
  const Words optics{"wavelength_nm=530", "na=0.1", "pixel_um=1.6", "led_height_mm=80"};
  const Result spiral =
      lab.solve(no_search + optics + Words{"led_pitch_mm=4", "led_count=9", "led_order=spiral"});
  EXPECT_EQ(spiral.report.at("converged"), false);
  EXPECT_THAT(spiral.remarks(),
              testing::AllOf(HasSubstr("did not converge"), HasSubstr("bright frames")));
}

/// Of one of the three panels of two previews.
double correlation(const std::filesystem::path& one, const std::filesystem::path& other,
                   int panel) {
  const auto centred_panel = [&](const std::filesystem::path& path) {
    const auto reader = open_reader(path);
    std::vector<std::byte> pixels(reader->info().layout.bytes());
    reader->read(pixels);
    std::valarray<double> values(512UL * 512);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<int>(pixels.at(i / 512 * 1536 + 512 * panel + i % 512));
    values -= values.sum() / values.size();
    return std::valarray<double>(values / std::sqrt((values * values).sum()));
  };
  return (centred_panel(one) * centred_panel(other)).sum();
}

TEST(FirstTry, ReconstructsABloodSmear) {
  const auto data = public_data("fpm/blood_green");
  if (!data) GTEST_SKIP() << "no public data";
  const TempDir dir;
  const json run = answer({"run", "fpm", *data / "stack.tif", "--config", *data / "optics.toml",
                           "--out", dir / "blood"});
  EXPECT_LT(run.at("misfit"), 0.095);
  for (int panel = 0; panel < 3; ++panel)
    EXPECT_GT(correlation(dir / "blood/preview.png", *data / "expected.png", panel), 0.95);
}

TEST(FirstTry, FindsTheRotationOfARealBoard) {
  const auto data = public_data("fpm/blood_green");
  if (!data) GTEST_SKIP() << "no public data";
  const TempDir dir;
  std::string table = "x_mm,y_mm,exposure\n";
  for (const fpm::Led& led : fpm::read_led_table(*data / "leds.csv")) {
    const Point mm = fpm::Model{.rotation_deg = 7}.turned(led.mm);
    table += fmt::format("{},{},{}\n", mm.x, mm.y, *led.exposure);
  }
  write_file(dir / "leds.csv", table);
  answer({"run", "fpm", *data / "stack.tif", "--config", *data / "optics.toml", "--out",
          dir / "blood"},
         {fmt::format("leds={}", (dir / "leds.csv").native()), "led_orientation=as_given"});
  const json report = Result(dir / "blood").report;
  EXPECT_NEAR(report.at("led_rotation_deg"), -7, 1);
  EXPECT_LT(report.at("misfit"), 0.095);
}

}  // namespace
}  // namespace camtrig::test
