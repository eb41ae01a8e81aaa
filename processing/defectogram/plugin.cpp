#include "processing/defectogram/defectogram_stage.hpp"

using namespace camtrig::defectogram;

CAMTRIG_STAGE(DefectogramStage::summary, DefectogramStage(make_cpu_filter))
