#include <hdf5.h>

#include "formats/cine_writer.hpp"
#include "tests/fpm/lab.hpp"

namespace camtrig::test {
namespace {

const Words optics{"wavelength_nm=530", "na=0.1", "pixel_um=1.6", "led_height_mm=80", "upsample=4"};

void expect_truth(Lab& lab, const Words& settings) {
  EXPECT_LT(errors_of(lab.solve(no_search + settings).picture, lab.truth).both, 0.02);
}

/// As the daemon saves one, of camera frames 500 on.
void save_recording(Lab& lab, const std::vector<int>& lost) {
  const auto [width, height] = lab.frames.size;
  std::vector<FrameView> frames;
  for (int i = 0; i < std::ssize(lab.frames.levels); ++i) {
    const std::chrono::nanoseconds exposure(std::llround(lab.frames.exposures[i]));
    if (std::ranges::count(lost, i) == 0)
      frames.push_back({{500 + i, UtcTime(std::chrono::seconds(1'700'000'000 + i)), exposure},
                        reinterpret_cast<const std::byte*>(lab.frames.levels[i].data())});
  }
  lab.input = lab.dir / "scan.cine";
  WriteBuffers buffers;
  CineWriter writer(lab.input, make_layout(width, height, 16), 1, frames[0].stamp, 1000);
  writer.append(frames, buffers);
  writer.finish({500, 499 + std::ssize(lab.frames.levels)});
}

TEST(Input, TakesARecordingsExposuresAndKeepsItsLedsInPlaceAcrossLostFrames) {
  Lab lab({.leds = fpm::led_grid(9, 9, 4, fpm::LedOrder::snake)});
  save_recording(lab, {0, 20, 31, 80});
  lab.options.clear();
  Result result =
      lab.solve(no_search + optics + Words{"led_pitch_mm=4", "led_count=9", "led_order=snake"});
  for (Wave& value : result.picture.values) value /= std::sqrt(1000);  // Taken as ns, solved as µs.
  EXPECT_LT(errors_of(result.picture, lab.truth).both, 0.02);
  EXPECT_THAT(result.remarks(),
              HasSubstr("lost in the recording, and their LEDs are left out: 0, 20, 31, 80"));
}

TEST(Input, SkipsExcludesAndTakesOffTheDarkLevel) {
  const Microscope microscope{.dark = 3000};
  Lab lab(microscope);
  Frames& frames = lab.frames;
  const std::vector<std::uint16_t> junk(frames.size.area(), 60000);
  frames.levels[39] = junk;
  frames.levels.insert(frames.levels.begin(), 2, junk);
  frames.levels.push_back(junk);
  microscope.save(frames, lab.dir.path());
  expect_truth(lab,
               {"skip=2", "skip_last=1", "exclude=[39]", "dark=3000", "remove_stray_light=false"});
  expect_refusal(lab.command({"skip=2"}), 2, "81 LEDs, but the stack has 82 frames besides");
}

TEST(Input, Crops) {
  const Microscope microscope;
  Lab lab(microscope);
  microscope.save(lab.frames, lab.dir.path(), 2);
  Picture shifted = lab.truth;
  for (int y = 0; y < 192; ++y)
    for (int x = 0; x < 192; ++x) shifted.at(x, y) = lab.truth.at(x + 4 * 30, y + 4 * 7);
  lab.truth = shifted;
  expect_truth(lab, {"crop=[30,7,48,48]", "wavefront=plane"});
}

void put(hid_t file, const char* name, const std::vector<hsize_t>& extent,
         const std::vector<double>& values) {
  const hid_t space = H5Screate_simple(static_cast<int>(extent.size()), extent.data(), nullptr);
  const hid_t set =
      H5Dcreate2(file, name, H5T_IEEE_F64LE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  ASSERT_GE(H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), 0);
  H5Dclose(set);
  H5Sclose(space);
}

TEST(Input, ReadsPtyLabsLayout) {
  const Microscope microscope{.size = {48, 40}};
  Lab lab(microscope);
  // Orientation 5 asks for a transpose, and then for the columns to be reversed.
  std::vector<double> frames;
  std::vector<double> encoder;
  for (const fpm::Led& led : microscope.leds) {
    for (int x = 47; x >= 0; --x)
      for (int y = 0; y < 40; ++y)
        frames.push_back(lab.frames.levels[led.frame][48 * y + x] /
                         lab.frames.exposures[led.frame]);
    encoder.insert(encoder.end(), {led.mm.y / 1e3, led.mm.x / 1e3});
  }
  lab.input = lab.dir / "scan.hdf5";
  const hid_t file = H5Fcreate(lab.input.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
  put(file, "ptychogram", {81, 48, 40}, frames);
  put(file, "encoder", {81, 2}, encoder);
  put(file, "wavelength", {}, {530e-9});
  put(file, "dxd", {1}, {6.4e-6});
  put(file, "magnification", {1, 1}, {4});
  put(file, "zled", {}, {0.08});
  put(file, "orientation", {}, {5});
  H5Fclose(file);
  lab.options.clear();
  expect_refusal(lab.command({}), 2, "set na with");
  expect_truth(lab, {"na=0.1", "upsample=4"});

  resize_file(lab.input, file_size(lab.input) / 2);
  expect_refusal(lab.command({"na=0.1"}), 1, "damaged");
}

TEST(Input, NamesTheCauseOfWhatCannotWork) {
  Lab lab;
  for (const auto& [settings, cause] : std::vector<std::pair<Words, std::string>>{
           {{"wavelength_nm=0.53"}, "wavelength_nm = 0.53: likely in the wrong units"},
           {{"pixel_um=1.6e-6"}, "wrong units"},
           {{"led_height_mm=0.08"}, "wrong units"},
           {{"pixel_um=6.4"}, "undersampled"},
           {{"led_height_mm=15"}, "too little overlap"},
           {{"tile=16", "pixel_um=0.5"}, "too small to show the pupil"},
           {{"crop=[8,8,48,48]"}, "within the frames of 48x48"},
           {{"tile=32", "overlap=30"}, "can share up to 24"},
           {{"skip=1"}, "wrong count of LEDs"},
           {{"exclude=[81]"}, "exclude names frame 81"},
           {{"led_count=9"}, "not both"},
           {{"part=2", "parts=2"}, "part must be from 0 to 1"},
           {{"part=0", "parts=2"}, "must end in .fpm"},
       })
    expect_refusal(lab.command(settings), 2, cause);
  expect_refusal(lab.command({"dark=65535"}), 1, "no light");

  lab.options.clear();
  expect_refusal(lab.command({"na=0.1"}), 2, "set wavelength_nm, pixel_um, led_height_mm");
  expect_refusal(lab.command(optics), 2, "LEDs are not described");
  expect_refusal(lab.command(optics + Words{"led_count=8", "led_pitch_mm=4"}), 2,
                 "64 LEDs, but the stack has 81");
  expect_refusal(lab.command(optics + Words{"led_count=9", "led_pitch_mm=0.004"}), 2,
                 "wrong units");
  expect_refusal(lab.command(optics + Words{"led_count=9", "led_pitch_mm=4000"}), 2, "wrong units");
  EXPECT_FALSE(exists(lab.dir / "out"));
}

TEST(Input, TakesExposuresInAnyUnit) {
  const Microscope microscope;
  Lab lab(microscope);
  for (const double unit : {1e-15, 1e30}) {
    for (double& exposure : lab.frames.exposures) exposure *= unit;
    for (Wave& value : lab.truth.values) value /= std::sqrt(unit);
    microscope.save(lab.frames, lab.dir.path());
    expect_truth(lab, {"recover_pupil=true"});
  }
}

TEST(Input, WarnsOfWhatIsDoubtful) {
  Lab lab;
  const Words quick = no_search + Words{"passes=1"};
  EXPECT_THAT(lab.solve(quick + Words{"led_height_mm=30"}).remarks(),
              HasSubstr("Too little overlap"));
  EXPECT_THAT(lab.solve(quick + Words{"upsample=1"}).remarks(), HasSubstr("the LEDs need 2"));
}

}  // namespace
}  // namespace camtrig::test
