#include "tests/analyser/backends.hpp"
#include "tests/fpm/lab.hpp"

// Fields of many tiles.

namespace camtrig::test {
namespace {

class Field : public OnEachBackend {};
CAMTRIG_ON_EACH_BACKEND(Field);

Microscope wide(fpm::Size size) {
  return {.size = size,
          .optics = {0.53, 0.1, 1.6, 70},
          .leds = fpm::led_grid(7, 7, 4, fpm::LedOrder::raster)};
}

TEST_P(Field, HasNoSeamsUnderEitherWavefront) {
  for (const bool spherical : {false, true}) {
    Microscope microscope = wide({160, 160});
    microscope.defocus_um = 20;
    microscope.has_spherical_waves = spherical;
    Lab lab(microscope);
    lab.backend = GetParam();
    const Result result = lab.solve({"tile=64"});
    EXPECT_EQ(result.report.at("tiles"), 9);
    EXPECT_EQ(result.report.at("wavefront"), spherical ? "spherical" : "plane");

    // Tiles start every 48 pixels. The field's own edge is no seam, but is poor.
    const auto errors = [&](bool on_seams) {
      return errors_of(result.picture, lab.truth, [&](int x, int y) {
        const auto is_inside = [](int at) { return at >= 32 && at < 608; };
        const auto is_shared = [](int at) { return at >= 192 && at < 448 && at % 192 < 64; };
        return is_inside(x) && is_inside(y) && (is_shared(x) || is_shared(y)) == on_seams;
      });
    };
    EXPECT_LT(errors(false).amplitude, 0.03);
    EXPECT_LT(errors(false).phase, 0.1);
    EXPECT_LT(errors(true).amplitude, 1.2 * errors(false).amplitude);
    EXPECT_LT(errors(true).phase, 1.2 * errors(false).phase);
  }
}

TEST_P(Field, IsTheSameInEitherPrecisionAndOnTheCpu) {
  Lab lab(wide({270, 140}));
  const Words settings = no_search + Words{"recover_pupil=true", "passes=10"};
  const Result reference = lab.solve(settings + Words{"precision=double"});
  lab.backend = GetParam();
  const Result result = lab.solve(settings);
  EXPECT_EQ(result.report.at("backend"), GetParam());
  EXPECT_THAT(errors_of(result.picture, reference.picture).both,
              testing::AllOf(testing::Gt(0), testing::Lt(1e-3)));
}

const Words small_tiles = no_search + Words{"tile=32", "passes=2"};

TEST_P(Field, IsTheSameFromAStackLargerThanItsMemory) {
  const Microscope microscope = wide({48, 48});
  Lab lab(microscope);
  lab.backend = GetParam();
  microscope.save(lab.frames, lab.dir.path(), 8);
  const Result held = lab.solve(small_tiles);
  const Result spooled = lab.solve(small_tiles + Words{"memory_mb=16"});
  EXPECT_LT(errors_of(spooled.picture, held.picture).both, on_gpu() ? 1e-5 : 1e-12);
}

TEST(Memory, DoesNotGrowWithTheStack) {
  const Microscope microscope = wide({48, 48});
  const Lab lab(microscope);
  const auto peak_megabytes = [&](int repeats) {
    microscope.save(lab.frames, lab.dir.path(), repeats);
    const Outcome outcome =
        run(lab.command(no_search + Words{"tile=64", "passes=1", "upsample=1", "memory_mb=16"},
                        std::to_string(repeats)));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.peak_kilobytes / 1024;
  };
  EXPECT_LT(peak_megabytes(20), peak_megabytes(8) + 45);  // Tiles of 160 MB, and of 26.
}

class Parts : public testing::Test {
 protected:
  void solve_part(int part, const Words& settings = {}) const {
    const Words share{fmt::format("part={}", part), "parts=3"};
    ASSERT_EQ(
        run(lab.command(small_tiles + share + settings, fmt::format("parts/{}.fpm", part))).status,
        0);
  }

  Words stitch() const {
    return camtrig({"run", "fpm", lab.dir / "parts", "--out", lab.dir / "out"});
  }

  Lab lab{wide({100, 70})};
};

TEST_F(Parts, StitchIntoTheResultOfOneRun) {
  for (const int part : {2, 0, 1}) solve_part(part);
  ASSERT_EQ(run(stitch()).status, 0);
  const Result whole = lab.solve(small_tiles);
  for (const char* name : {"amplitude.tif", "phase.tif", "pupil_phase.tif", "preview.png"})
    EXPECT_TRUE(read_file(lab.dir / "out" / name) == read_file(whole.folder / name)) << name;
  EXPECT_EQ(Result(lab.dir / "out").report.at("misfits"), whole.report.at("misfits"));
}

TEST_F(Parts, MustAllBeThereWholeAndOfOneRun) {
  solve_part(0);
  solve_part(2);
  expect_refusal(stitch(), 1, "lacks part 1 of 3");
  solve_part(1, {"dark=5"});
  expect_refusal(stitch(), 1, "other frames or settings");

  const auto path = lab.dir / "parts/1.fpm";
  remove(path);
  solve_part(1);
  const std::string whole = read_file(path);
  for (const std::size_t at : {std::size_t{40}, whole.size() / 2}) {
    std::string damaged = whole;
    damaged[at] ^= 1;
    write_file(path, damaged);
    expect_refusal(stitch(), 1, "1.fpm is damaged");
    write_file(path, whole.substr(0, at));
    expect_refusal(stitch(), 1, "1.fpm is damaged");
  }
  EXPECT_FALSE(exists(lab.dir / "out"));
}

}  // namespace
}  // namespace camtrig::test
