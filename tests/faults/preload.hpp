#pragma once

#include "tests/cli/program.hpp"

namespace camtrig::test {

/// The environment that loads one of this folder's libraries, which a sanitizer must allow.
inline Words preloading(const char* name) {
  const auto build = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  // A list of libraries is split at spaces, and a list of directories is not.
  const char* others = std::getenv("LD_LIBRARY_PATH");  // NOLINT(concurrency-mt-unsafe): never set
  return {fmt::format("LD_LIBRARY_PATH={}/tests/faults:{}", build.native(),
                      others != nullptr ? others : "/lib"),
          fmt::format("LD_PRELOAD=libcamtrig_{}.so", name),
          "ASAN_OPTIONS=verify_asan_link_order=0"};
}

}  // namespace camtrig::test
