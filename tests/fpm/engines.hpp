#pragma once

#include <string>

#include "processing/fpm/model/view.hpp"
#include "processing/fpm/solver/engine.hpp"
#include "tests/fpm/microscope.hpp"

#ifdef CAMTRIG_FPM_GPU
#include "processing/fpm/gpu/gpu_engine.hpp"
#endif

namespace camtrig::test {

/// "cpu", "gpu", "small" for the GPU with the limits of a small Turing card, or "cufft" for the GPU
/// without its fused kernel.
inline std::unique_ptr<fpm::Engine> engine_named([[maybe_unused]] const std::string& name) {
#ifdef CAMTRIG_FPM_GPU
  if (name != "cpu") {
    gpu::Device card = gpu::current_device();
    if (name == "small") card = {.multiprocessors = 14, .max_shared_bytes = 64 << 10};
    if (name == "cufft") card.max_shared_bytes = 0;
    return fpm::make_gpu_engine(card);
  }
#endif
  return fpm::make_cpu_engine();
}

/// A microscope's frames of its specimen, ready for a solver.
struct Exercise {
  Exercise(const Microscope& microscope, int passes, unsigned seed = 1) {
    const Frames frames = microscope.photograph(microscope.specimen(seed));
    for (const auto& frame : frames.levels) levels.insert(levels.end(), frame.begin(), frame.end());
    const fpm::Experiment experiment = microscope.experiment(frames);
    const fpm::Model model;
    const fpm::View view(experiment, experiment.field, levels);
    shape = shape_for(experiment, model, {&experiment.field, 1});
    shape.passes = passes;
    shape.upsample = Microscope::upsample;
    problem = view.problem(model, shape, view.all_shots(model),
                           first_pupil(experiment.optics, model, shape));
  }
  Exercise(const Exercise&) = delete;
  Exercise& operator=(const Exercise&) = delete;

  std::vector<std::uint16_t> levels;
  fpm::Shape shape;
  fpm::Problem problem;
};

}  // namespace camtrig::test
