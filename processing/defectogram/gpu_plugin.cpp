#include "processing/defectogram/defectogram_stage.hpp"
#include "processing/sdk/on_gpu.hpp"

using namespace camtrig::defectogram;

CAMTRIG_STAGE(DefectogramStage::summary, camtrig::stage::OnGpu<DefectogramStage>(make_gpu_filter))
