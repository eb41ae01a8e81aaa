// The least that the C interface asks for, in the version that the build names. Version 0
// crashes instead.

#include <cstdlib>
#include <fstream>

#include "processing/sdk/camtrig_stage.h"

const camtrig_stage* camtrig_stage_entry() {
  if (VERSION == 0) std::abort();
  static const camtrig_stage stage{.version = VERSION,
                                   .run = [](const camtrig_host* host) -> const camtrig_error* {
                                     std::ofstream(host->output).close();
                                     return host->report(host, "answer", "[4, 2]");
                                   }};
  return &stage;
}
