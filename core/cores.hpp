#pragma once

#include <sched.h>

namespace camtrig {

/// How many cores this thread may run on, which Slurm or `taskset` may have narrowed.
inline int usable_cores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

}  // namespace camtrig
