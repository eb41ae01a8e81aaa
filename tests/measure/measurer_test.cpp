#include "trigger/cpu/measurer.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <random>
#include <vector>

#include "reference.hpp"

namespace camtrig::test {
namespace {

using Sums = std::vector<std::uint32_t>;

/// How far past a frame's end a Measurer may read. The address sanitizer holds it to that.
constexpr std::size_t slack = 64;

/// Random bytes, a flat picture, or one with a few specks. Words may exceed full scale.
std::vector<std::byte> pick_bytes(std::size_t size) {
  const int speck_interval = *rc::gen::element(0, 1, 1, 50);
  const int flat = *rc::gen::element(0, 1, 255, pick(0, 255));
  const int odd_byte_mask = *rc::gen::element(255, 255, 15, 1);
  std::minstd_rand random(pick(1, 1 << 30));
  std::vector<std::byte> bytes(size);
  for (std::size_t i = 0; i < size; ++i) {
    const bool speck = speck_interval > 0 && random() % speck_interval == 0;
    const int value = speck ? static_cast<int>(random() >> 8) : flat;
    bytes[i] = static_cast<std::byte>(value & (i % 2 == 1 ? odd_byte_mask : 255));
  }
  return bytes;
}

Plan pick_plan(const FrameLayout& layout) {
  std::vector<Measure> measures(pick(1, 5));
  for (Measure& measure : measures) measure = pick_measure(layout);
  return make_plan(layout, measures);
}

/// Sums as a pass finds them: counters at zero, the others left over from an earlier frame.
Sums unmeasured(const Plan& plan) {
  Sums sums(plan.size, 0xdeadbeef);
  std::fill_n(sums.begin(), plan.counters, 0);
  return sums;
}

Sums measure_whole(const Plan& plan, const std::byte* frame) {
  Sums sums = unmeasured(plan);
  Measurer(plan).measure(frame, sums.data());
  return sums;
}

/// Runs each test on every instruction set that is both compiled in and present.
class MeasurerTest : public testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(Targets, MeasurerTest,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST_P(MeasurerTest, EqualsTheReferenceOnWholeFrames) {
  for (const int max_side : {12, 70, 300}) {
    expect_property([&] {
      Plan plan = pick_plan(pick_layout(max_side));
      const std::vector<Region> ignored = pick_ignored(plan.layout);
      std::vector<Mask> masks;
      for (Measure& measure : std::span(plan.table).first(plan.measure_count))
        if (!masks.emplace_back(make_mask(measure.region, ignored)).empty())
          measure.mask = masks.back().data();
      const int misalignment = pick(0, 63);
      const auto bytes = pick_bytes(misalignment + plan.layout.bytes() + slack);
      const std::byte* frame = bytes.data() + misalignment;
      RC_ASSERT(measure_whole(plan, frame) == reference_sums(plan, frame, ignored));
    });
  }
}

TEST_P(MeasurerTest, EqualsTheReferenceInBandsFrameAfterFrame) {
  expect_property([] {
    const Plan plan = pick_plan(pick_layout(200));
    const int height = plan.layout.height;
    Measurer measurer(plan);
    for (int frames = 0; frames < 2; ++frames) {
      const auto frame = pick_bytes(plan.layout.bytes() + slack);
      const int band = tile_side * pick(1, 12);
      Sums counters(plan.counters);
      Sums sums = unmeasured(plan);
      // Last band first, so that a write past a band's own tiles is not painted over.
      for (int top = (height - 1) / band * band; top >= 0; top -= band)
        measurer.measure(frame.data(), top, std::min(top + band, height), counters.data(),
                         sums.data());
      for (int i = 0; i < plan.counters; ++i) sums[i] += counters[i];
      RC_ASSERT(sums == reference_sums(plan, frame.data()));
    }
  });
}

TEST_P(MeasurerTest, EqualsTheReferenceOnTheWidestAndTallestFrames) {
  for (const Packing packing : {Packing::lsb12, Packing::word, Packing::byte}) {
    const int bits = packing == Packing::byte ? 8 : 12;
    for (const FrameLayout& layout : {make_layout(max_frame_side, 9, bits, packing),
                                      make_layout(1, max_frame_side, bits, packing)}) {
      const Plan plan = make_plan(
          layout, std::vector<Measure>{{MeasureKind::histogram, layout.whole(), 100},
                                       {MeasureKind::tile_counts, layout.whole(), 0, 7, 200},
                                       {MeasureKind::cell_sums, layout.whole()},
                                       {MeasureKind::tile_sums, layout.whole()}});
      std::vector<std::byte> frame(layout.bytes() + slack);
      std::minstd_rand random(layout.width);
      for (std::byte& byte : frame) byte = static_cast<std::byte>(random() >> 8);
      EXPECT_EQ(measure_whole(plan, frame.data()), reference_sums(plan, frame.data()));
    }
  }
}

TEST_P(MeasurerTest, CountsEveryPixelOfALargeSaturatedFrame) {
  for (const int bits : {8, 16}) {
    const FrameLayout layout = make_layout(4096, 3072, bits);
    const Region whole = layout.whole();
    const std::uint32_t full = layout.full_scale();
    const Plan plan =
        make_plan(layout, std::vector<Measure>{{MeasureKind::histogram, whole, 64},
                                               {MeasureKind::histogram, whole, full + 1},
                                               {MeasureKind::cell_sums, whole},
                                               {MeasureKind::tile_sums, whole}});
    Sums expected(plan.size, (tile_side * tile_side - 1) * full);
    std::fill_n(expected.begin(), plan.counters, 0);
    for (const Measure& counter : plan.measures().first(3))
      expected[counter.offset + counter.size() - 1] = whole.area();
    expected[plan.table[2].offset] = 255 * whole.area();
    expected[plan.table[2].offset + 1] = (full >> 8) * whole.area();

    const std::vector frame(layout.bytes() + slack, std::byte{255});
    EXPECT_EQ(measure_whole(plan, frame.data()), expected);
  }
}

}  // namespace
}  // namespace camtrig::test
