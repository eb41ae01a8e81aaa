#include "processing/image/image_stage.hpp"

using namespace camtrig::image;

CAMTRIG_STAGE(ImageStage::summary, ImageStage(make_cpu_engine))
