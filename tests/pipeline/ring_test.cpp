#include "capture/inlet.hpp"
#include "pipeline/ring_plan.hpp"
#include "script.hpp"

namespace camtrig::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::int64_t gigabyte = 1'000'000'000;

Slot slots_for(const CameraSettings& camera, std::int64_t memory, bool live = true) {
  const RingUse use{{.layout = make_layout(1000, 1024, 8), .fps = 1000, .live = live}};
  return ring_size(camera, make_tuning(camera, use.source, 0), use, memory);
}

TEST(RingPlan, DefaultsToThreeTimesPreAndPostOrLessIfMemoryIsShort) {
  const CameraSettings camera = spark_camera(500, 500);
  EXPECT_EQ(slots_for(camera, 100 * gigabyte), 3000);
  EXPECT_THAT(slots_for(camera, 2 * gigabyte), AllOf(testing::Gt(501 + 1001), testing::Lt(1800)));
  EXPECT_LT(slots_for(camera, 100 * gigabyte, false), 600);
}

TEST(RingPlan, RefusesWhatDoesNotFitAndSaysWhatWould) {
  CameraSettings camera = spark_camera(500, 500);
  const auto refusal = [&] { return error_of<UsageError>([&] { slots_for(camera, gigabyte); }); };
  EXPECT_THAT(refusal(), AllOf(HasSubstr("pre = 500"), HasSubstr("fit in memory")));
  camera = spark_camera(50, 50);
  camera.ring = config::parse_amount("4GB");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("ring = 4"), HasSubstr("at most 878 frames")));
  camera.ring = frames(100);
  EXPECT_THAT(refusal(), AllOf(HasSubstr("ring = 100"), HasSubstr("at least 156 frames")));
  camera.ring = frames(156);
  EXPECT_EQ(refusal(), "");
}

TEST(Inlet, HandsOutFreeSlotsInAddressOrderWhateverOrderTheyCameBackIn) {
  expect_property([] {
    const int slots = pick(1, 200);
    Ring ring(make_layout(1, 1, 8), slots);
    Inlet inlet(ring);
    while (inlet.take_slot()) {
    }
    const auto freed = *rc::gen::unique<std::vector<Slot>>(
        pick(0, slots / 3), rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Slot>(0, slots)));
    for (const Slot slot : freed) ring.freed.push(slot);
    for (const Slot slot : std::set(freed.begin(), freed.end()))
      RC_ASSERT(inlet.take_slot().value_or(slots) == slot);
    RC_ASSERT(!inlet.take_slot().has_value());
  });
}

}  // namespace
}  // namespace camtrig::test
