#include "processing/fpm/gpu/gpu_engine.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/cores.hpp"
#include "processing/fpm/gpu/card.hpp"
#include "processing/fpm/gpu/kernels.hpp"

namespace camtrig::fpm {
namespace {

/// Owns arrays on the card that live and die together.
class Arrays {
 public:
  template <class T>
  T* make(std::int64_t count) {
    const auto& bytes = arrays_.emplace_back(gpu::make_device_array<std::byte>(count * sizeof(T)));
    return reinterpret_cast<T*>(bytes.get());
  }

 private:
  std::vector<gpu::DeviceArray<std::byte>> arrays_;
};

template <class Real>
class GpuSolver : public Solver {
 public:
  GpuSolver(const Shape& shape, std::int64_t capacity, bool fuses)
      : shape_(shape),
        facts_(arrays_.make<TileFacts>(capacity)),
        lights_(arrays_.make<Light>(capacity * shape.frames)),
        frames_(arrays_.make<std::uint16_t>(capacity * shape.frames * shape.tile.area())),
        first_objects_(arrays_.make<Complex<float>>(capacity * shape.pupil.area())),
        first_pupils_(arrays_.make<Complex<float>>(capacity * shape.pupil.area())),
        pictures_(arrays_.make<Value>(capacity * shape.picture().area())),
        picture_plan_(shape.picture(), capacity, queue_.get()) {
    steps_.tiles.facts = facts_;
    steps_.tiles.first = {.shape = shape,
                          .lights = lights_,
                          .frames = frames_,
                          .first_object = first_objects_,
                          .first_pupil = first_pupils_,
                          .spectrum = arrays_.make<Value>(capacity * shape.spectrum.area()),
                          .earlier = arrays_.make<Value>(capacity * shape.spectrum.area()),
                          .pupil = arrays_.make<Value>(capacity * shape.pupil.area()),
                          .energy = arrays_.make<double>(capacity),
                          .pass_residuals = arrays_.make<double>(capacity * shape.passes),
                          .light_residuals = arrays_.make<double>(capacity * shape.frames)};
    if (fuses) return;
    steps_.progress = arrays_.make<Progress<Real>>(capacity);
    steps_.waves = arrays_.make<Value>(capacity * shape.tile.area());
    wave_plan_.emplace(shape.tile, capacity, queue_.get());
  }

  std::vector<Solution> solve(std::span<const Problem> batch, BusyClock& arithmetic) override {
    upload(batch);
    {
      const auto working = arithmetic.start();
      if (wave_plan_)
        solve_with_cufft(batch);
      else if constexpr (std::is_same_v<Real, float>)
        solve_fused(steps_.tiles, queue_.get());
      steps_.unfold(pictures_, queue_.get());
      picture_plan_.run(pictures_, CUFFT_INVERSE);
      queue_.wait();
    }
    std::vector<Solution> solutions(batch.size());
    for (std::size_t i = 0; i < batch.size(); ++i)
      solutions[i] = download(i, batch[i].lights.size());
    return solutions;
  }

 private:
  using Value = Complex<Real>;

  void upload(std::span<const Problem> batch) {
    std::vector<TileFacts> facts;
    for (std::int64_t i = 0; i < std::ssize(batch); ++i) {
      facts.push_back({static_cast<int>(batch[i].lights.size()), batch[i].measured});
      queue_.upload(lights_ + i * shape_.frames, batch[i].lights);
      queue_.upload(frames_ + i * shape_.frames * shape_.tile.area(), batch[i].frames);
      queue_.upload(first_objects_ + i * shape_.pupil.area(), batch[i].object);
      queue_.upload(first_pupils_ + i * shape_.pupil.area(), batch[i].pupil);
    }
    queue_.upload(facts_, facts);
    steps_.tiles.count = static_cast<int>(batch.size());
  }

  void solve_with_cufft(std::span<const Problem> batch) const {
    int lights = 0;
    for (const Problem& problem : batch) lights = std::max<int>(lights, problem.lights.size());
    steps_.begin(queue_.get());
    for (int pass = 0; pass < shape_.passes; ++pass) {
      for (int light = 0; light < lights; ++light) {
        steps_.advance(light, queue_.get());
        wave_plan_->run(steps_.waves, CUFFT_INVERSE);
        steps_.project(light, queue_.get());
        wave_plan_->run(steps_.waves, CUFFT_FORWARD);
      }
      steps_.advance(lights, queue_.get());
    }
  }

  Solution download(std::int64_t i, std::size_t lights) const {
    const Tile<Real>& first = steps_.tiles.first;
    const auto field = [&](const Value* all, Size size) {
      return converted<float>(queue_.fetch(all + i * size.area(), size.area()));
    };
    return {field(pictures_, shape_.picture()), field(first.pupil, shape_.pupil),
            queue_.fetch(first.energy + i, 1)[0],
            queue_.fetch(first.pass_residuals + i * shape_.passes, shape_.passes),
            queue_.fetch(first.light_residuals + i * shape_.frames, lights)};
  }

  Shape shape_;
  Queue queue_;
  Arrays arrays_;
  TileFacts* facts_;
  Light* lights_;
  std::uint16_t* frames_;
  Complex<float>* first_objects_;
  Complex<float>* first_pupils_;
  Value* pictures_;
  BatchSteps<Real> steps_{};
  CufftPlan<Real> picture_plan_;
  std::optional<CufftPlan<Real>> wave_plan_;  ///< Unless the fused kernel does the passes.
};

class GpuBlender : public Blender {
 public:
  GpuBlender(int width, const std::vector<Feather>& columns, const std::vector<Feather>& rows) {
    const Size tile{static_cast<int>(columns.size()), static_cast<int>(rows.size())};
    const std::int64_t band = Size{width, tile.height}.area();
    canvas_ = {width,
               tile,
               copy_of(columns),
               copy_of(rows),
               arrays_.make<Blended>(band),
               arrays_.make<Match>(tile.height)};
    picture_ = arrays_.make<Complex<float>>(tile.area());
    amplitude_ = arrays_.make<float>(band);
    phase_ = arrays_.make<float>(band);
  }

  void add(const Field& picture, int left, int top) override {
    queue_.upload(picture_, picture);
    blend_tile(canvas_, {picture_, left, top}, queue_.get());
  }

  void take_rows(int top, std::span<float> amplitude, std::span<float> phase) override {
    take_canvas_rows(canvas_, top, static_cast<int>(amplitude.size() / canvas_.width), amplitude_,
                     phase_, queue_.get());
    queue_.download(amplitude, amplitude_);
    queue_.download(phase, phase_);
  }

 private:
  const Feather* copy_of(const std::vector<Feather>& feathers) {
    auto* copy = arrays_.make<Feather>(std::ssize(feathers));
    queue_.upload(copy, feathers);
    return copy;
  }

  Queue queue_;
  Arrays arrays_;
  Canvas canvas_{};
  Complex<float>* picture_;
  float* amplitude_;
  float* phase_;
};

class GpuEngine : public Engine {
 public:
  explicit GpuEngine(gpu::Device card) : card_(std::move(card)) {}

  bool is_gpu() const override { return true; }

  Solvers make_solvers(const Shape& shape, int tiles, std::int64_t memory) const override {
    const bool is_double = shape.precision == Precision::float64;
    const bool fuses = !is_double && prepare_fused(shape.tile, card_.max_shared_bytes);
    // Twice what fills the card, so that it stays full while some lanes load and save.
    const std::int64_t filling =
        card_.multiprocessors * std::max<std::int64_t>(128 * 128 / shape.tile.area(), 1);
    const auto at_once =
        std::clamp<std::int64_t>(tiles, 1, std::min(2 * filling, tiles_within(memory, shape)));
    // cuFFT's many short kernels want large batches. Each lane needs a core to wait on.
    const auto lanes = std::min<std::int64_t>({fuses ? 8 : 3, (at_once + 3) / 4, usable_cores()});
    Solvers solvers{.batch = static_cast<int>(at_once == tiles ? (at_once + lanes - 1) / lanes
                                                               : at_once / lanes)};
    for (int lane = 0; lane < lanes; ++lane) {
      if (is_double)
        solvers.lanes.push_back(std::make_unique<GpuSolver<double>>(shape, solvers.batch, false));
      else
        solvers.lanes.push_back(std::make_unique<GpuSolver<float>>(shape, solvers.batch, fuses));
    }
    return solvers;
  }

  std::unique_ptr<Blender> make_blender(int width, const std::vector<Feather>& columns,
                                        const std::vector<Feather>& rows) const override {
    return std::make_unique<GpuBlender>(width, columns, rows);
  }

 private:
  /// At least one, if the card has room for it. A quarter of that is left for cuFFT's plans.
  static std::int64_t tiles_within(std::int64_t memory, const Shape& shape) {
    std::size_t free = 0;
    std::size_t total = 0;
    gpu::check(cudaMemGetInfo(&free, &total), "tell its free memory");
    const std::int64_t bytes = working_bytes(shape);
    if (std::cmp_greater(bytes, free))
      throw Error(
          "a tile needs {} MB and the GPU has {} MB free: use a smaller tile or upsample, or "
          "--backend cpu",
          bytes >> 20, free >> 20);
    return std::max<std::int64_t>(std::min<std::int64_t>(memory, free / 4 * 3) / bytes, 1);
  }

  gpu::Device card_;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const gpu::Device& card) {
  return std::make_unique<GpuEngine>(card);
}

}  // namespace camtrig::fpm
