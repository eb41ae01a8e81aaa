#include "processing/fpm/stage.hpp"

CAMTRIG_STAGE(camtrig::fpm::summary, camtrig::fpm::FpmStage(camtrig::fpm::make_cpu_engine))
