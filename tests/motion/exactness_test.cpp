#include <barrier>
#include <thread>

#include "capture/sim/simulator.hpp"
#include "tests/motion/rig.hpp"
#include "tests/motion/trials.hpp"
#include "tests/support/checks.hpp"
#include "trigger/cpu/measurer.hpp"
#include "trigger/cpu/scoring.hpp"
#include "trigger/rules/rule_settings.hpp"

namespace camtrig::test {
namespace {

/// A team of threads, which unlike a warp's lanes keep in step only where they are told to.
struct Crew {
  static constexpr int lanes = 4;
  static inline thread_local int own_lane = 0;
  static inline std::barrier<> meeting{lanes};

  static int lane() { return own_lane; }
  static void sync() { meeting.arrive_and_wait(); }

  template <class T, class Combine>
  static T combine(const T& mine, Combine how) {
    static std::array<T, lanes> posted;
    posted[lane()] = mine;
    sync();
    const T all = how(how(posted[3], posted[1]), how(posted[2], posted[0]));
    sync();
    return all;
  }

  template <class T, class Body>
  static void with_scratch(Body body) {
    static T scratch;
    body(scratch);
  }

  template <class Work>
  static void run(Work work) {
    std::array<std::jthread, lanes> threads;
    for (int i = 0; i < lanes; ++i)
      threads[i] = std::jthread([=] {
        own_lane = i;
        work();
      });
  }
};

TEST(MotionExactness, BatchesAndThreadsChangeNoFinding) {
  std::uint64_t seed = 1;
  for (const char* name : {"large+two_lamps+shake", "patch+dark+banding+exposure_step"}) {
    Scene scene = draw_trial(name, seed++, 250);
    scene.width = 600;
    scene.height = 300;
    const std::vector<Finding> alone = watch(scene, {.batch = 1}).findings;
    EXPECT_EQ(watch(scene, {.batch = 29, .threads = 3}).findings, alone) << name;
  }
}

/// Takes one background through a clip with one lane and one piece, and another with a crew and
/// several pieces.
void expect_same_with_a_crew(const Scene& scene) {
  constexpr int epoch = 16;
  constexpr int pieces = 3;
  Simulator simulator(scene);
  const FrameLayout layout = simulator.info().layout;
  const auto rules =
      make_rules({{.name = "motion", .kind = MotionSettings{}}}, layout, scene.fps, "");
  const Analysis analysis = analysis_for(layout, rules);
  const Plan& plan = analysis.plan;
  Measurer measurer(plan);
  const Arena arena(layout, 1);
  std::vector<std::uint32_t> sums(plan.size);

  Scorer solo = analysis.scorers[0];
  Scorer crew = solo;
  std::vector<std::byte> solo_block(solo.background_bytes());
  std::vector<std::byte> crew_block(solo_block.size());
  solo.attach(solo_block.data(), nullptr);
  crew.attach(crew_block.data(), nullptr);

  Finding finding;
  const Lesson lesson{1, sums.data(), 0, &finding, 0};
  EpochClock clock({epoch, epoch});
  const auto learn = [&](const LearningPass& pass) {
    learn_on_cpu(solo, pass.step, lesson, pass.ends[0], 0, 1);
    Crew::run([&] {
      for (int piece = pieces - 1; piece >= 0; --piece)
        crew.learn<Crew>(pass.step, lesson, pass.ends[0], piece, pieces);
    });
  };
  while (const auto stamp = simulator.read({arena[0], layout.bytes()})) {
    measurer.measure(arena[0], sums.data());
    const EpochMarks marks{.primes = !clock.started(), .ends = {clock.advance(1)}};
    marks.passes_before(learn);
    finding = score_on_cpu(solo, {.sums = sums.data()}, 0, 1);
    Finding merged;
    Crew::run([&] {
      for (int piece = 0; piece < pieces; ++piece) {
        const Finding part = crew.score<Crew>({.sums = sums.data()}, piece, pieces);
        if (Crew::lane() == 0) merged = MergeFindings{}(part, merged);
      }
    });
    ASSERT_EQ(merged, finding) << "frame " << stamp->number;
    marks.passes_after(1, learn);
    ASSERT_TRUE(crew_block == solo_block) << "frame " << stamp->number;
  }
}

TEST(MotionExactness, TeamsAndPiecesChangeNoBit) {
  std::uint64_t seed = 1;
  for (const char* name : {"creeper+two_lamps+shake+glare", "patch+dark+banding+exposure_step"}) {
    Scene scene = draw_trial(name, seed++, 250);
    scene.width = 100;
    scene.height = 60;
    scene.frames = scene.happenings[0].first + 50;
    expect_same_with_a_crew(scene);
  }
}

}  // namespace
}  // namespace camtrig::test
