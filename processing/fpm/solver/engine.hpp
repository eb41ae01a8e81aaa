#pragma once

#include <memory>
#include <span>
#include <vector>

#include "processing/fpm/solver/blend.hpp"
#include "processing/parallel/busy_clock.hpp"

namespace camtrig::fpm {

/// Solves a batch of tiles at a time. Several solvers work side by side, each on one thread.
class Solver {
 public:
  virtual ~Solver() = default;

  /// `arithmetic` runs for as long as the solver works, copies aside.
  virtual std::vector<Solution> solve(std::span<const Problem> batch, BusyClock& arithmetic) = 0;
};

struct Solvers {
  std::vector<std::unique_ptr<Solver>> lanes;
  int batch = 1;  ///< The most tiles that one takes.
};

/// Owns a Canvas.
class Blender {
 public:
  virtual ~Blender() = default;

  virtual void add(const Field& picture, int left, int top) = 0;
  /// Takes as many rows from `top` on as the spans hold.
  virtual void take_rows(int top, std::span<float> amplitude, std::span<float> phase) = 0;
};

/// The CPU's cores or a GPU.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual bool is_gpu() const = 0;
  /// As many as `tiles` keep busy and `memory` bytes hold, but at least one.
  virtual Solvers make_solvers(const Shape& shape, int tiles, std::int64_t memory) const = 0;
  virtual std::unique_ptr<Blender> make_blender(int width, const std::vector<Feather>& columns,
                                                const std::vector<Feather>& rows) const = 0;
};

/// About what one tile takes while it is solved.
constexpr std::int64_t working_bytes(const Shape& shape) {
  const int value = shape.precision == Precision::float64 ? 16 : 8;
  return 2 * shape.tile.area() * shape.frames +
         2 * value * (shape.spectrum.area() + shape.picture().area() + shape.tile.area());
}

std::unique_ptr<Engine> make_cpu_engine();

/// On the calling thread.
Solution solve_on_cpu(const Shape& shape, const Problem& problem, int most_vector_bytes = 64);

}  // namespace camtrig::fpm
