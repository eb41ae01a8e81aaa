#include <algorithm>

#include "core/cores.hpp"
#include "processing/fpm/solver/engine.hpp"
#include "processing/fpm/solver/solo.hpp"
#include "processing/parallel/parallel.hpp"

namespace camtrig::fpm {
namespace {

class CpuSolver : public Solver {
 public:
  explicit CpuSolver(const Shape& shape) : shape_(shape) {}

  std::vector<Solution> solve(std::span<const Problem> batch, BusyClock& arithmetic) override {
    const auto working = arithmetic.start();
    std::vector<Solution> solutions;
    for (const Problem& problem : batch) solutions.push_back(solve_on_cpu(shape_, problem));
    return solutions;
  }

 private:
  Shape shape_;
};

class CpuBlender : public Blender {
 public:
  CpuBlender(int width, std::vector<Feather> columns, std::vector<Feather> rows)
      : columns_(std::move(columns)),
        rows_(std::move(rows)),
        pixels_(rows_.size() * width),
        matches_(rows_.size()),
        canvas_{
            width,           {static_cast<int>(columns_.size()), static_cast<int>(rows_.size())},
            columns_.data(), rows_.data(),
            pixels_.data(),  matches_.data()} {}

  void add(const Field& picture, int left, int top) override {
    const Placed placed{picture.data(), left, top};
    parallel_for(canvas_.tile.height, [&](int y) { canvas_.match_row<Solo>(placed, y); });
    const Complex<float> gain = canvas_.gain<Solo>();
    parallel_for(canvas_.tile.height, [&](int y) { canvas_.add_row<Solo>(placed, y, gain); });
  }

  void take_rows(int top, std::span<float> amplitude, std::span<float> phase) override {
    const std::size_t width = canvas_.width;
    parallel_for(static_cast<int>(amplitude.size() / width), [&](int row) {
      canvas_.take_row<Solo>(top + row, &amplitude[row * width], &phase[row * width]);
    });
  }

 private:
  std::vector<Feather> columns_;
  std::vector<Feather> rows_;
  std::vector<Blended> pixels_;
  std::vector<Match> matches_;
  Canvas canvas_;
};

class CpuEngine : public Engine {
 public:
  bool is_gpu() const override { return false; }

  Solvers make_solvers(const Shape& shape, int tiles, std::int64_t memory) const override {
    // More lanes than cores, so that none idles while a finished tile waits for its turn.
    const auto wanted =
        std::min<std::int64_t>({2 * usable_cores(), tiles, memory / working_bytes(shape)});
    Solvers solvers;
    solvers.lanes.resize(std::max<std::int64_t>(wanted, 1));
    for (auto& lane : solvers.lanes) lane = std::make_unique<CpuSolver>(shape);
    return solvers;
  }

  std::unique_ptr<Blender> make_blender(int width, const std::vector<Feather>& columns,
                                        const std::vector<Feather>& rows) const override {
    return std::make_unique<CpuBlender>(width, columns, rows);
  }
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine() { return std::make_unique<CpuEngine>(); }

}  // namespace camtrig::fpm
