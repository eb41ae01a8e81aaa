#include <sys/resource.h>

#include <csignal>
#include <cstring>
#include <numeric>
#include <sstream>

#include "processing/export/writers.hpp"
#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/shell.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using std::filesystem::path;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr UtcTime start{1'700'000'000s};

/// Random frames, 50 µs apart by their own times.
struct Footage {
  int width = 33;
  int height = 17;
  int bits = 8;
  std::optional<double> fps = 20'000;
  bool has_times = true;
  std::vector<FrameNumber> numbers{4, 5, 6, 9, 10};

  ClipInfo clip() const {
    return {"", make_layout(width, height, bits), fps, std::ssize(numbers), has_times};
  }
  Values values() const { return random_values(numbers.size() * width * height, bits, 1); }
  std::string bytes() const { return bytes_from(values(), bits); }

  void feed(ClipWriter& writer) const {
    const std::string all = bytes();
    const std::byte* pixels = std::as_bytes(std::span(all)).data();
    for (const FrameNumber number : numbers) {
      writer.write({number, start + number * 50us, 20us}, pixels);
      pixels += clip().layout.bytes();
    }
    writer.finish();
  }
  void save(const path& output) const { feed(*open_writer(output, clip())); }
};

std::string probed(const path& file, const std::string& entries) {
  return run({"ffprobe", "-v", "error", "-show_entries", entries, "-of", "csv=p=0", file}).out;
}

std::vector<double> numbers_in(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<double>(words), {}};
}

/// A dataset's bytes, as HDF5's own tool reads them.
std::string dataset(const path& file, const std::string& name) {
  const TempDir dir;
  const Outcome dump = run({"h5dump", "-d", name, "-b", "LE", "-o", dir / "bytes", file});
  return dump.status == 0 ? read_file(dir / "bytes") : "";
}

template <class T>
std::vector<T> column(const path& file, const std::string& name) {
  const std::string bytes = dataset(file, name);
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

TEST(ClipWriter, EveryLosslessFormatReadsBackAtAnySizeAndDepth) {
  expect_property([] {
    const TempDir dir;
    const Footage footage{.width = pick(1, 40), .height = pick(1, 40), .bits = pick(8, 16)};
    const std::string name = *rc::gen::element<std::string>("a.tif", "a.CINE", "a.h5", "a", "a.b/");
    footage.save(dir / name);
    const Clip clip = read_clip(dir / name);
    RC_ASSERT(clip.error.empty());
    RC_ASSERT(clip.values == footage.values());
    RC_ASSERT(clip.info.fps == footage.fps);
    if (!is_directory(dir / name)) RC_ASSERT(clip.info.layout == footage.clip().layout);
  });
}

TEST(ClipWriter, ManyFramesReadBackInOrder) {
  const TempDir dir;
  Footage footage{.numbers = std::vector<FrameNumber>(1100)};
  std::iota(footage.numbers.begin(), footage.numbers.end(), 0);
  for (const char* name : {"a.tif", "a.cine", "a.h5", "a"}) {
    footage.save(dir / name);
    EXPECT_TRUE(read_clip(dir / name).values == footage.values()) << name;
  }
}

TEST(ClipWriter, ACineKeepsGapsAndTimesAndMakesNoneUp) {
  const TempDir dir;
  Footage{}.save(dir / "a.cine");
  EXPECT_EQ(decoded_by_ffmpeg(dir / "a.cine", "gray"), Footage{}.bytes());
  const Clip clip = read_clip(dir / "a.cine");
  EXPECT_TRUE(clip.info.has_times);
  EXPECT_EQ(clip.numbers(), Footage{}.numbers);
  EXPECT_EQ(clip.stamps.at(3).time, start + 450us);
  EXPECT_EQ(clip.stamps.at(3).exposure, 20us);

  Footage{.fps = std::nullopt, .has_times = false}.save(dir / "b.cine");
  EXPECT_FALSE(read_clip(dir / "b.cine").info.has_times);
  EXPECT_FALSE(read_clip(dir / "b.cine").info.fps);
}

TEST(ClipWriter, ALongStackIsSplitIntoWholeStacks) {
  const TempDir dir;
  const Footage footage{.bits = 12, .fps = 30'000};
  footage.feed(
      *create_tiff({.path = dir / "a.tif", .clip = footage.clip(), .most_tiff_bytes = 4000}));
  for (const auto& [name, images] : {std::pair{"a.tif", 2}, {"a_2.tif", 2}, {"a_3.tif", 1}}) {
    EXPECT_LE(file_size(dir / name), 4000);
    EXPECT_THAT(read_file(dir / name),
                HasSubstr(fmt::format("\nimages={0}\nframes={0}\n", images)));
    EXPECT_EQ(read_clip(dir / name).info.fps, 30'000);
  }
  EXPECT_EQ(read_clip(dir.path()).values, footage.values());
  EXPECT_TRUE(footage.bytes().ends_with(decoded_by_ffmpeg(dir / "a_3.tif", "gray16le")));
}

TEST(ClipWriter, Hdf5HoldsFramesNumbersAndTimes) {
  const TempDir dir;
  const Footage footage{.bits = 12};
  footage.save(dir / "a.h5");
  EXPECT_EQ(dataset(dir / "a.h5", "frames"), footage.bytes());
  EXPECT_EQ(column<std::int64_t>(dir / "a.h5", "frame_numbers"), footage.numbers);
  EXPECT_THAT(column<double>(dir / "a.h5", "times"), ElementsAre(0, 50e-6, 100e-6, 250e-6, 300e-6));
  EXPECT_EQ(column<std::int64_t>(dir / "a.h5", "utc_ns").at(0), 1'700'000'000'000'200'000);
  EXPECT_EQ(column<double>(dir / "a.h5", "exposures").at(4), 20e-6);
  EXPECT_THAT(run({"h5dump", "-A", dir / "a.h5"}).out,
              testing::AllOf(HasSubstr("( 5, 17, 33 )"), HasSubstr("U16LE"), HasSubstr(": 20000")));

  Footage{.fps = 4, .has_times = false}.save(dir / "b.h5");
  EXPECT_THAT(column<double>(dir / "b.h5", "times"), ElementsAre(0, 0.25, 0.5, 1.25, 1.5));
  EXPECT_EQ(dataset(dir / "b.h5", "utc_ns"), "");
}

TEST(ClipWriter, Hdf5ReadsBackWithItsStampsHoweverItIsRepacked) {
  const TempDir dir;
  const Footage footage{.width = 300, .height = 200, .bits = 12};
  footage.save(dir / "a.h5");
  run({"h5repack", "-f", "frames:GZIP=1", "-l", "frames:CHUNK=3x64x64", dir / "a.h5",
       dir / "b.h5"});
  run({"h5repack", "-l", "frames:CONTI", dir / "a.h5", dir / "c.h5"});
  for (const char* name : {"a.h5", "b.h5", "c.h5"}) {
    const Clip clip = read_clip(dir / name);
    EXPECT_TRUE(clip.values == footage.values()) << clip.error;
    EXPECT_THAT(clip.numbers(), ElementsAre(0, 1, 2, 5, 6));
    EXPECT_EQ(clip.info.missing, 2);
    EXPECT_EQ(clip.stamps.at(3).time, start + 450us);
    EXPECT_EQ(clip.stamps.at(3).exposure, 20us);
  }
  run({"h5copy", "-i", dir / "a.h5", "-o", dir / "d.h5", "-s", "times", "-d", "frames"});
  EXPECT_THAT(read_clip(dir / "d.h5").error, HasSubstr("no dataset `frames` of"));
  resize_file(dir / "a.h5", 400'000);
  EXPECT_THAT(read_clip(dir / "a.h5").error, HasSubstr("truncated"));
}

TEST(ClipWriter, AFolderNamesImagesByFrameAndListsTheirTimes) {
  const TempDir dir;
  Footage{.numbers = {4, 9}}.save(dir / "a");
  EXPECT_TRUE(exists(dir / "a/frame_000009.png"));
  EXPECT_EQ(read_file(dir / "a/times.csv"),
            "frame,time,utc_ns\n4,0.000000000,1700000000000200000\n"
            "9,0.000250000,1700000000000450000\n");
}

TEST(ClipWriter, MatroskaIsLosslessAndKeepsEachFrameItsTime) {
  for (const Footage& footage :
       {Footage{.width = 1, .height = 1, .fps = 30'000 / 1001.0},
        Footage{.width = 16, .height = 16, .bits = 10, .fps = 700},
        Footage{.width = 40, .height = 3, .bits = 14, .fps = 1000},
        Footage{.bits = 12, .fps = 90'000}, Footage{.fps = 999, .numbers = {4, 504, 507, 510}},
        Footage{.fps = 90'000, .numbers = {4, 504, 507, 510}}}) {
    SCOPED_TRACE(*footage.fps);
    const TempDir dir;
    footage.save(dir / "a.mkv");
    const Clip clip = read_clip(dir / "a.mkv");
    EXPECT_EQ(clip.error, "");
    EXPECT_EQ(clip.values, footage.values());
    EXPECT_EQ(clip.info.fps, footage.fps);
    const std::vector<double> times = numbers_in(probed(dir / "a.mkv", "packet=pts_time"));
    ASSERT_EQ(times.size(), footage.numbers.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
      EXPECT_NEAR(times[i] * *footage.fps, footage.numbers[i] - 4, 0.5);
      EXPECT_EQ(clip.stamps.at(i).number, footage.numbers[i] - 4);
    }
  }
}

TEST(ClipWriter, ASlowedCopyOfAMatroskaFileIsAnOrdinaryVideo) {
  const TempDir dir;
  Footage{.fps = 100, .numbers = {0, 1, 2, 3}}.save(dir / "a.mkv");
  ffmpeg({"-r", "10", "-i", dir / "a.mkv", "-c:v", "ffv1", dir / "b.mkv"});
  EXPECT_EQ(read_clip(dir / "b.mkv").info.fps, 10);
  EXPECT_THAT(read_clip(dir / "b.mkv").numbers(), ElementsAre(0, 1, 2, 3));
}

TEST(ClipWriter, Mp4PlaysEveryFrameSlowlyAtFullBrightness) {
  const TempDir dir;
  const Footage footage{.bits = 14};
  const auto writer = open_writer(dir / "a.mp4", footage.clip(), 10);
  for (const FrameNumber number : footage.numbers) {
    const std::string flat = bytes_from(Values(33 * 17, number * 25 << 6), 14);
    writer->write({number}, std::as_bytes(std::span(flat)).data());
  }
  writer->finish();
  EXPECT_EQ(probed(dir / "a.mp4", "stream=codec_name,width,height,pix_fmt,avg_frame_rate"),
            "h264,34,18,yuv420p,10/1\n");
  const Values shown = values_of(decoded_by_ffmpeg(dir / "a.mp4", "gray"), 8);
  ASSERT_EQ(shown.size(), 5 * 34 * 18);
  for (int i = 0; i < 5; ++i) EXPECT_NEAR(shown[i * 34 * 18], footage.numbers[i] * 25, 3);
}

TEST(ClipWriter, RefusesWhatCannotHoldTheClip) {
  const TempDir dir;
  EXPECT_THAT(error_of<UsageError>([] { expect_writable("a.avi"); }), HasSubstr(".mkv"));
  EXPECT_THAT(error_of<UsageError>([&] { Footage{}.save(dir / "a.png"); }), HasSubstr("one frame"));
  const auto twelve_bits = open_writer(dir / "a.mkv", Footage{.bits = 12}.clip());
  EXPECT_THAT(error_of([&] { Footage{.bits = 13}.feed(*twelve_bits); }), HasSubstr("exceeds"));
}

TEST(ClipWriter, ReportsAFileThatCannotGrowAndReplacesNone) {
  const TempDir dir;
  const Footage footage{.width = 200, .height = 200};
  std::signal(SIGXFSZ, SIG_IGN);
  for (const std::string name : {"a.tif", "a.cine", "a.h5", "a.mkv", "a.mp4", "a"}) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{20'000, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string error = error_of([&] { footage.save(dir / name); });
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_THAT(error, HasSubstr((dir / name).native()));

    const path taken = dir / ("taken_" + name);
    write_file(taken, "mine");
    EXPECT_THAT(error_of([&] { footage.save(taken); }), HasSubstr(taken.native()));
    EXPECT_EQ(read_file(taken), "mine");
  }
}

}  // namespace
}  // namespace camtrig::test
