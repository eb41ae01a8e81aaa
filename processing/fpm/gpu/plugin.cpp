#include "processing/fpm/gpu/gpu_engine.hpp"
#include "processing/fpm/stage.hpp"
#include "processing/sdk/on_gpu.hpp"

using namespace camtrig;

CAMTRIG_STAGE(fpm::summary, stage::OnGpu<fpm::FpmStage>([] {
                return fpm::make_gpu_engine(gpu::current_device());
              }))
