#include "processing/fpm/model/tiling.hpp"
#include "tests/analyser/backends.hpp"
#include "tests/fpm/engines.hpp"

namespace camtrig::test {
namespace {

using namespace fpm;

class Engines : public OnEachBackend {};
CAMTRIG_ON_EACH_BACKEND(Engines);

double difference(const Field& field, const Field& reference) {
  double residual = 0;
  double energy = 0;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    residual += norm(field.at(i) - reference[i]);
    energy += norm(reference[i]);
  }
  return std::sqrt(residual / energy);
}

void expect_close(const Solution& solution, const Solution& expected) {
  EXPECT_LT(difference(solution.picture, expected.picture), 1e-3);
  EXPECT_LT(difference(solution.pupil, expected.pupil), 1e-3);
  EXPECT_NEAR(solution.energy / expected.energy, 1, 1e-4);
  EXPECT_NEAR(solution.pass_residuals.back() / expected.pass_residuals.back(), 1, 1e-3);
  EXPECT_NEAR(solution.light_residuals.back() / expected.light_residuals.back(), 1, 1e-2);
}

/// Tiles that differ in their lights and borders, in batches that are full and that are not.
void expect_agreement(const Engine& engine, const Microscope& microscope) {
  Exercise exercise(microscope, 7);
  Shape& shape = exercise.shape;
  shape.precision = Precision::float64;
  std::vector<Problem> problems(3, exercise.problem);
  problems[1].lights.resize(problems[1].lights.size() - 5);
  problems[2].measured = {3, 5, shape.tile.width - 10, shape.tile.height - 5};
  std::vector<Solution> expected(problems.size());
  std::ranges::transform(problems, expected.begin(),
                         [&](const Problem& problem) { return solve_on_cpu(shape, problem); });

  for (const Precision precision : {Precision::float32, Precision::float64}) {
    shape.precision = precision;
    const Solvers solvers = engine.make_solvers(shape, 2, INT32_MAX);
    BusyClock clock;
    for (std::size_t first = 0; first < problems.size(); first += solvers.batch) {
      const auto batch = std::span(problems).subspan(
          first, std::min<std::size_t>(solvers.batch, problems.size() - first));
      std::size_t index = first;
      for (const Solution& solution : solvers.lanes[0]->solve(batch, clock))
        expect_close(solution, expected[index++]);
    }
  }
}

TEST_P(Engines, AgreeWithTheCpuInDoublePrecision) {
  const auto engine = engine_named(GetParam());
  const auto leds = led_grid(5, 5, 4, LedOrder::spiral);
  expect_agreement(*engine, {.size = {128, 128}, .leds = leds, .defocus_um = 10});
  expect_agreement(*engine, {.size = {128, 128}, .optics = {0.53, 0.1, 2.64, 80}, .leds = leds});
  expect_agreement(*engine, {.size = {45, 38}, .leds = leds, .astigmatism = 0.5});
  for (const int side : {32, 64, 128}) {
    expect_agreement(*engine, {.size = {side, side}, .leds = leds});
    if (on_gpu()) expect_agreement(*engine_named("small"), {.size = {side, side}, .leds = leds});
  }
}

TEST_P(Engines, StayWithinTheirMemory) {
  const Exercise exercise({}, 1);
  for (const int room : {0, 1, 7, 50}) {
    const Solvers solvers =
        engine_named(GetParam())
            ->make_solvers(exercise.shape, 1000, room * working_bytes(exercise.shape));
    EXPECT_THAT(std::ssize(solvers.lanes) * solvers.batch,
                testing::AllOf(testing::Ge(1), testing::Le(std::max(room, 1))));
  }
}

TEST_P(Engines, AlignTilesInPhaseAndMeetInBrightness) {
  const Picture truth = Microscope{.size = {10, 10}}.specimen();
  const Tiling tiling{{0, 0, 40, 40}, {24, 24}, 8};
  const std::vector<Feather> even(24, {{1, 0}, 1});
  const auto blender = engine_named(GetParam())->make_blender(40, even, even);
  std::vector<float> amplitude(truth.values.size());
  std::vector<float> phase(truth.values.size());
  const std::array gains{std::polar(1.0, 1.0), std::polar(1.0, -2.5), std::polar(1.0, 3.0),
                         std::polar(1.21, 0.3)};
  for (int index = 0; index < tiling.count(); ++index) {
    const Region tile = tiling[index];
    Field picture;
    for (int i = 0; i < tile.area(); ++i) {
      const Wave value = gains.at(index) * truth.at(tile.x + i % 24, tile.y + i / 24);
      picture.push_back(Complex<double>{value.real(), value.imag()}.as<float>());
    }
    blender->add(picture, tile.x, tile.y);
    const std::size_t count = index == 1 ? 16 * 40 : 24 * 40;
    if (index % 2 == 1)
      blender->take_rows(tile.y, std::span(amplitude).subspan(40 * tile.y, count),
                         std::span(phase).subspan(40 * tile.y, count));
  }
  for (std::size_t i = 0; i < phase.size(); ++i)
    ASSERT_NEAR(phase[i] - phase[0], std::arg(truth.values[i] / truth.values[0]), 1e-3);
  EXPECT_NEAR(amplitude.front() / std::abs(truth.values.front()), 1, 1e-3);
  EXPECT_NEAR(amplitude.back() / std::abs(truth.values.back()), 1.1, 1e-3);
}

TEST(Tiling, CoversTheFieldWithTheOverlapAskedFor) {
  expect_property([] {
    const int side = pick(16, 200);
    const Region field{pick(0, 50), pick(0, 50), pick(16, 3000), pick(16, 3000)};
    const Tiling tiling{
        field, {std::min(side, field.width), std::min(side, field.height)}, pick(0, side * 3 / 4)};
    RC_ASSERT(hull(tiling[0], tiling[tiling.count() - 1]) == field);
    for (int i = 1; i < tiling.columns(); ++i) {
      RC_ASSERT(tiling[i].x > tiling[i - 1].x);
      RC_ASSERT(tiling[i - 1].right() - tiling[i].x >= tiling.overlap);
    }
    for (int i = tiling.columns(); i < tiling.count(); i += tiling.columns())
      RC_ASSERT(tiling[i - 1].bottom() - tiling[i].y >= tiling.overlap);
  });
}

}  // namespace
}  // namespace camtrig::test
