#include "formats/cine_writer.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include <cstring>

#include "core/pixel_loader.hpp"
#include "formats/cine_check.hpp"
#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr UtcTime start{1'700'000'000s};

/// Frames of random bytes, and the values that these stand for.
struct Footage {
  Footage(const FrameLayout& shape, const std::vector<FrameNumber>& numbers, unsigned seed = 1)
      : layout(shape) {
    const int bits = layout.packing == Packing::word ? layout.bits : 8;
    memory = bytes_from(random_values(numbers.size() * layout.bytes(), bits, seed), bits);
    const auto* pixels = reinterpret_cast<const std::byte*>(memory.data());
    for (const FrameNumber number : numbers) {
      frames.push_back({{number, start + number * 333'333ns, 1us + number * 1ns}, pixels});
      for (int y = 0; y < layout.height; ++y, pixels += layout.stride)
        for (int x = 0; x < layout.width; ++x)
          values.push_back(with_packing(layout.packing, [&](auto packing) {
            return load_pixel<decltype(packing)::value>(pixels, x);
          }));
    }
  }

  std::string save(const std::filesystem::path& path, std::size_t trigger = 0) const {
    WriteBuffers buffers;
    CineWriter writer(path, layout, 100, frames[trigger].stamp, std::ssize(frames) + 100);
    writer.append(frames, buffers);
    return writer.finish();
  }

  FrameLayout layout;
  std::string memory;
  std::vector<FrameView> frames;
  Values values;
};

std::vector<FrameNumber> first_numbers(int count) {
  std::vector<FrameNumber> numbers(count);
  for (int i = 0; i < count; ++i) numbers[i] = i;
  return numbers;
}

FrameLayout pick_layout() {
  const auto packing = static_cast<Packing>(pick(0, 5));
  const std::array depths{8, pick(9, 16), 10, 12, 10, 12};
  FrameLayout layout = make_layout(pick(1, 150), pick(1, 20), depths.at(static_cast<int>(packing)),
                                   packing, 2 * pick(0, 2));
  layout.mosaic = static_cast<Mosaic>(pick(0, 4));
  return layout;
}

template <class T>
T field_of(const std::string& file, std::size_t at) {
  T value{};
  std::memcpy(&value, &file.at(at), sizeof value);
  return value;
}

TEST(CineWriter, AnyFramesReadBackWithTheirStamps) {
  WriteBuffers buffers;
  expect_property([&] {
    std::vector<FrameNumber> numbers{pick<FrameNumber>(0, 1LL << 40)};
    for (int more = pick(0, 8); more > 0; --more) numbers.push_back(numbers.back() + pick(1, 3));
    const Footage footage(pick_layout(), numbers, pick(0, 1000));
    const double fps = pick(1, 100'000'000) / 1001.0;
    const TempDir dir;
    CineWriter writer(dir / "a", footage.layout, fps, footage.frames[0].stamp, pick(9, 5'000'000));
    const auto split = pick<std::size_t>(0, numbers.size());
    writer.append(std::span(footage.frames).first(split), buffers);
    writer.append(std::span(footage.frames).subspan(split), buffers);
    const FrameRange span{std::max(numbers[0] - pick(0, 2), 0L), numbers.back() + pick(0, 2)};
    const std::string checksum = writer.finish(span);

    const Clip clip = read_clip(dir / "a");
    RC_ASSERT(clip.error.empty());
    RC_ASSERT(clip.values == footage.values);
    RC_ASSERT(clip.info.fps == fps);
    RC_ASSERT(clip.info.missing == span.count() - std::ssize(numbers));
    RC_ASSERT(clip.info.layout.bits == footage.layout.bits);
    RC_ASSERT(clip.info.layout.mosaic == footage.layout.mosaic);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      RC_ASSERT(clip.stamps[i].number == numbers[i] - span.first);
      RC_ASSERT(clip.stamps[i].time == footage.frames[i].stamp.time);
      RC_ASSERT(clip.stamps[i].exposure == footage.frames[i].stamp.exposure);
    }
    RC_ASSERT(check_cine(dir / "a").checksum == checksum);
  });
}

TEST(CineWriter, FfmpegReadsItPixelExact) {
  const std::vector<std::tuple<FrameLayout, Mosaic, std::string>> cases{
      {make_layout(33, 7, 8), Mosaic::none, "gray"},
      {make_layout(1, 1, 8), Mosaic::none, "gray"},
      {make_layout(35, 9, 16), Mosaic::none, "gray16le"},
      {make_layout(37, 5, 12, Packing::gige12, 3), Mosaic::none, "gray16le"},
      {make_layout(34, 8, 8), Mosaic::rggb, "bayer_rggb8"},
      {make_layout(34, 8, 10, Packing::lsb10), Mosaic::gbrg, "bayer_gbrg16le"},
      {make_layout(34, 8, 8), Mosaic::bggr, "gray"}};
  for (auto [layout, mosaic, pixel_format] : cases) {
    layout.mosaic = mosaic;
    const Footage footage(layout, {4, 5, 7});
    const TempDir dir;
    footage.save(dir / "a.cine");
    Values values = values_of(decoded_by_ffmpeg(dir / "a.cine", pixel_format), layout.bits);
    if (layout.bits > 8)
      for (auto& value : values) value >>= 16 - layout.bits;
    EXPECT_EQ(values, footage.values) << pixel_format << " " << layout.width;
  }
}

TEST(CineWriter, WritersTakeTurnsWithFramesLargerThanABuffer) {
  const Footage large(make_layout(2301, 1900, 8), first_numbers(3));
  const Footage small(make_layout(9, 3, 8), first_numbers(3));
  const TempDir dir;
  WriteBuffers buffers;
  CineWriter first(dir / "large", large.layout, 1, {}, 3);
  CineWriter second(dir / "small", small.layout, 1, {}, 3);
  for (int i = 0; i < 3; ++i) {
    first.append({&large.frames[i], 1}, buffers);
    second.append({&small.frames[i], 1}, buffers);
  }
  first.finish();
  second.finish();
  EXPECT_TRUE(read_clip(dir / "large").values == large.values);
  EXPECT_EQ(read_clip(dir / "small").values, small.values);
}

TEST(CineWriter, TablesServeOtherReaders) {
  const Footage footage(make_layout(2, 2, 8), first_numbers(9000));
  const TempDir dir;
  footage.save(dir / "a", 30);
  std::string bytes = read_file(dir / "a");
  EXPECT_EQ(field_of<std::int32_t>(bytes, 16), -30);
  EXPECT_EQ(field_of<std::uint32_t>(bytes, 40), 1'700'000'000U);

  // Without our mark, the reader takes times and exposures from the tables.
  bytes[bytes.find("camtrig")] = 'X';
  write_file(dir / "a", bytes);
  const Clip clip = read_clip(dir / "a");
  ASSERT_EQ(clip.values, footage.values);
  for (std::size_t i = 0; i < clip.stamps.size(); ++i) {
    ASSERT_LE(std::chrono::abs(clip.stamps[i].time - footage.frames[i].stamp.time), 1ns);
    ASSERT_EQ(clip.stamps[i].exposure, footage.frames[i].stamp.exposure);
  }
  EXPECT_THAT(error_of([&] { check_cine(dir / "a"); }), HasSubstr("not recorded by camtrig"));
}

TEST(CineWriter, ChecksumCoversNumbersAndPixelsButNotTimes) {
  const FrameLayout layout = make_layout(20, 10, 8);
  Footage footage(layout, {3, 4, 8});
  const TempDir dir;
  const std::string checksum = footage.save(dir / "a");
  EXPECT_THAT(checksum, testing::MatchesRegex("xxh3:[0-9a-f]{16}"));
  EXPECT_EQ(check_cine(dir / "a").stored, (std::vector<FrameRange>{{3, 4}, {8, 8}}));
  footage.save(dir / "again");
  EXPECT_EQ(read_file(dir / "again"), read_file(dir / "a"));
  footage.frames[1].stamp.time += 1s;
  EXPECT_EQ(footage.save(dir / "later"), checksum);
  EXPECT_NE(Footage(layout, {3, 5, 8}).save(dir / "numbers"), checksum);
  EXPECT_NE(Footage(layout, {3, 4, 8}, 2).save(dir / "pixels"), checksum);
}

TEST(CineWriter, DamageIsFoundAfterTheWholeFrames) {
  const Footage footage(make_layout(20, 10, 8), first_numbers(3));
  const TempDir dir;
  footage.save(dir / "a");
  const std::string whole = read_file(dir / "a");
  expect_property([&] {
    write_file(dir / "b", whole.substr(0, pick<std::size_t>(4, whole.size() - 1)));
    RC_ASSERT(read_clip(dir / "b").error.find("truncated") != std::string::npos);
    std::string changed = whole;
    changed[whole.size() - pick(1, 200)] ^= 1;
    write_file(dir / "b", changed);
    const Clip clip = read_clip(dir / "b");
    RC_ASSERT(clip.stamps.size() == 2U);
    RC_ASSERT(clip.error.find("frame 2 of 3 fails its checksum") != std::string::npos);
  });
}

TEST(CineWriter, AMendedFileKeepsTheNumbersThatItWasBegunWith) {
  const Footage footage(make_layout(8, 8, 8), {102, 103, 105});
  const TempDir dir;
  WriteBuffers buffers;
  CineWriter writer(File(dir / "a", O_RDWR | O_CREAT), footage.layout, 10, {}, {100, 104}, 9, 0);
  writer.append(footage.frames, buffers);
  writer.flush();
  mend_cine(File(dir / "a", O_RDWR), 103);
  EXPECT_THAT(read_clip(dir / "a").numbers(), testing::ElementsAre(2, 3, 5));
  mend_cine(File(dir / "a", O_RDWR), 103, FrameRange{101, 109});
  EXPECT_THAT(read_clip(dir / "a").numbers(), testing::ElementsAre(1, 2, 4));
  EXPECT_EQ(read_clip(dir / "a").info.missing, 6);
}

TEST(CineWriter, AnUnfinishedFileSaysSo) {
  const TempDir dir;
  const CineWriter writer(dir / "a", make_layout(8, 8, 8), 10, {}, 10);
  EXPECT_THAT(read_clip(dir / "a").error, HasSubstr("never finished"));
}

TEST(CineWriter, RefusesToReplaceOverfillOrReorder) {
  const Footage footage(make_layout(8, 8, 8), {2, 3, 4});
  const TempDir dir;
  WriteBuffers buffers;
  CineWriter writer(dir / "a", footage.layout, 10, {}, 2);
  EXPECT_THAT(error_of([&] { footage.save(dir / "a"); }), HasSubstr("File exists"));
  writer.add(footage.frames[0], buffers);
  EXPECT_THAT(error_of([&] { writer.add(footage.frames[0], buffers); }),
              HasSubstr("cannot follow"));
  EXPECT_THAT(error_of([&] { writer.append(std::span(footage.frames).last(2), buffers); }),
              HasSubstr("only 2"));
}

TEST(CineWriter, AFailedWriteIsAnErrorOfItsOwnFileOnly) {
  const Footage large(make_layout(512, 512, 8), first_numbers(8));
  const Footage small(make_layout(64, 64, 8), first_numbers(8));
  const TempDir dir;
  WriteBuffers buffers;
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit limit{1 << 20, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &limit);
  CineWriter failing(dir / "large", large.layout, 1, {}, 8);
  CineWriter sound(dir / "small", small.layout, 1, {}, 8);
  failing.append(large.frames, buffers);
  sound.append(small.frames, buffers);
  const std::string error = error_of([&] { failing.finish(); });
  sound.finish();
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_THAT(error, HasSubstr("large: File too large"));
  EXPECT_EQ(read_clip(dir / "small").values, small.values);
}

}  // namespace
}  // namespace camtrig::test
