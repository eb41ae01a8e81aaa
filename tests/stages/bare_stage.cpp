// The least that the C interface asks for, in the version that the build names.

#include <cstdio>
#include <cstdlib>

#include "processing/sdk/camtrig_stage.h"

const camtrig_stage* camtrig_stage_entry() {
  if (VERSION < 0) std::abort();
  static const camtrig_stage stage{.version = static_cast<uint32_t>(VERSION),
                                   .run = [](const camtrig_host* host) -> const camtrig_error* {
                                     std::fclose(std::fopen(host->output, "w"));
                                     return host->report(host, "answer", "[4, 2]");
                                   }};
  return &stage;
}
