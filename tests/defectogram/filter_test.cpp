#include "processing/defectogram/sweep.hpp"
#include "tests/analyser/backends.hpp"
#include "tests/defectogram/rail.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using namespace defectogram;

class Defectogram : public OnEachBackend {
 protected:
  static FilterMaker maker() {
#ifdef CAMTRIG_CUDA
    if (on_gpu()) return make_gpu_filter;
#endif
    return make_cpu_filter;
  }

  /// Each pass's result.
  std::vector<Matrix> filtered(const Matrix& matrix, Mode mode, int full_scale = 255,
                               std::size_t piece_bytes = 8 << 20) const {
    const ScanShape shape{matrix.rows, matrix.columns, full_scale > 255 ? 2 : 1};
    const Scan scan(dir_.path(), shape);
    scan.write(0, 0, matrix.bytes(shape.sample_bytes, shape.columns));
    std::vector<Scan> scans;
    while (std::ssize(scans) < passes_of(mode)) scans.emplace_back(dir_.path(), shape);
    filter_scan({maker(), mode, full_scale, [](double) {}, piece_bytes}, scan, scans);

    std::vector<Matrix> results(scans.size(), {matrix.rows, matrix.columns});
    for (std::size_t i = 0; i < scans.size(); ++i)
      for (int y = 0; y < matrix.rows; ++y)
        std::ranges::copy(scans[i].levels(y), &results[i].at(y, 0));
    return results;
  }

 private:
  TempDir dir_;
};

CAMTRIG_ON_EACH_BACKEND(Defectogram);

TEST_P(Defectogram, EveryPassEqualsThePlainLoopsAtAnySizeDepthAndPieceSize) {
  expect_property([&] {
    Matrix matrix{pick(1, pick(0, 1) ? 8 : 120), pick(1, pick(0, 3) ? 1100 : 30)};
    const int full_scale = *rc::gen::element(255, 255, 100, 4095, 65535);
    const Mode mode = *rc::gen::element(Mode::conservative, Mode::four_pass);
    const int floor = pick(0, full_scale / 6);
    const int speckle_percent = pick(0, 1) ? pick(0, 10) : pick(0, 100);
    std::mt19937 random(pick(0, 1 << 30));
    for (int& value : matrix.values)
      value = random() % 100 < speckle_percent + 0U ? random() % (full_scale + 1)
                                                    : random() % (floor + 1);

    const auto results = filtered(matrix, mode, full_scale, pick(1, 100'000));
    for (int pass = 1; pass <= passes_of(mode); ++pass)
      RC_ASSERT(results[pass - 1] == plain_filter(matrix, mode, full_scale, pass));
  });
}

TEST_P(Defectogram, TheDefaultKeepsCracksAndRemovesNoise) {
  for (const unsigned seed : {1, 2, 3}) {
    const Rail rail(10'000, seed);
    const Score result = score(rail, filtered(rail.scan, Mode::conservative).back());
    EXPECT_GE(result.cracks_kept, 0.99);
    EXPECT_GE(result.crack_samples_kept, 0.99);
    EXPECT_GE(result.noise_removed, 0.985);
  }
}

TEST_P(Defectogram, AShortChainAcrossABlocksEdgeSurvivesOnlyTheDefault) {
  Matrix line{10, 400};
  for (int i = 0; i < 4; ++i) line.at(2 * i, 198 + i) = 9;
  EXPECT_EQ(filtered(line, Mode::conservative, 255, 1).back(), line);
  EXPECT_EQ(filtered(line, Mode::four_pass).back(), (Matrix{10, 400}));
}

}  // namespace
}  // namespace camtrig::test
