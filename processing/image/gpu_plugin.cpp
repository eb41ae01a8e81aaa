#include "processing/image/image_stage.hpp"
#include "processing/sdk/on_gpu.hpp"

using namespace camtrig::image;

CAMTRIG_STAGE(ImageStage::summary, camtrig::stage::OnGpu<ImageStage>(make_gpu_engine))
