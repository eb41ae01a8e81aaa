#include "capture/history.hpp"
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

TEST(RingPlan, AGpusReplayFitsTheRingAndLeavesRecordingsTheirShare) {
  expect_property([] {
    CameraSettings camera = spark_camera(pick(0, 300), pick(0, 300));
    RingUse use{{.layout = make_layout(pick(8, 2000), 1024, 8), .fps = 1000, .live = true},
                pick(0, 1) == 1,
                true};
    const Tuning tuning = make_tuning(camera, use.source, 0);
    if (pick(0, 1) == 1)
      camera.ring = frames(tuning.history + tuning.event_frames() + 4 + pick(0, 2000));
    const Slot slots = ring_size(camera, tuning, use, 100 * gigabyte);
    const RingShares gpu = share_ring(slots, tuning, use);
    use.on_gpu = false;
    const RingShares cpu = share_ring(slots, tuning, use);

    RC_ASSERT(gpu.replay >= 1 && gpu.headroom >= 3);
    if (!camera.ring) RC_ASSERT(gpu.replay >= 128);
    RC_ASSERT(gpu.replay + gpu.headroom <= slots);
    if (!use.saves) return;
    RC_ASSERT(std::max(gpu.history, gpu.replay) + gpu.headroom + gpu.budget <= slots);
    RC_ASSERT(gpu.budget >= std::min(cpu.budget, cpu.budget / 2 + tuning.event_frames()));
  });
}

TEST(History, FreesASlotOnceNeitherItNorAReplayNeedsThePixels) {
  expect_property([] {
    const int length = pick(1, 10);
    const int replay = pick(0, 10);
    const bool saves = pick(0, 1) == 1;
    Ring ring(make_layout(1, 1, 8), 30);
    History history(ring, saves);
    history.set_length(length);
    history.set_replay_length(replay);
    for (Slot slot = 0; slot < 30; ++slot) history.add(slot);
    Slot next = 0;
    ring.freed.consume_all([&](Slot slot) { RC_ASSERT(slot == next++); });
    RC_ASSERT(30 - static_cast<int>(next) == std::max(saves ? length : 0, replay));
  });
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
