#include <vector>

#include "core/vectors.hpp"
#include "processing/defectogram/passes.hpp"
#include "processing/sdk/stopwatch.hpp"

namespace camtrig::defectogram {
namespace {

template <class Vectors>
struct Loops {
  static constexpr int lanes = long_window;

  /// `passes` is copied, so that the compiler knows that no store changes it.
  template <Step S, class Passes>
  void each(const Passes& passes, int width, int height) const {
    Vectors::run([passes, width, height] {
      for (int y = 0; y < height; ++y) {
#pragma omp simd
        for (int i = 0; i < width; ++i) passes.template step<S>(i, y);
      }
    });
  }
};

class CpuFilter : public Filter {
 public:
  explicit CpuFilter(const Piece& piece)
      : piece_(piece),
        input_(piece.padded_bytes()),
        output_(piece.padded_bytes()),
        limits_(Workspace::limit_bytes(piece)),
        words_(CellPlanes::words_for(piece)) {}

  std::span<std::byte> input() override { return {input_.data(), piece_.bytes()}; }

  Result apply(int columns, int passes) override {
    const stage::Stopwatch watch;
    const Workspace space{input_.data(), output_.data(), limits_.data(), words_.data()};
    with_vectors([&]<class Vectors>(Vectors) {
      run_passes(Loops<Vectors>{}, piece_, space, columns, passes);
    });
    const double seconds = watch.seconds();
    return {{output_.data(), piece_.bytes()}, seconds, seconds};
  }

 private:
  Piece piece_;
  std::vector<std::byte> input_;
  std::vector<std::byte> output_;
  std::vector<std::byte> limits_;
  std::vector<std::uint32_t> words_;
};

}  // namespace

std::unique_ptr<Filter> make_cpu_filter(const Piece& piece) {
  return std::make_unique<CpuFilter>(piece);
}

}  // namespace camtrig::defectogram
