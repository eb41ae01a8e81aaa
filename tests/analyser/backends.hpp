#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "gpu/gpu_analyser.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {

/// Tests that run on "cpu" and on "gpu". Without a GPU the latter skip, or fail if
/// CAMTRIG_REQUIRE_GPU is set.
class OnEachBackend : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const std::string absence = on_gpu() ? error_of(gpu::card_name) : "";
    if (absence.empty()) return;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): never set
    const bool required = std::getenv("CAMTRIG_REQUIRE_GPU") != nullptr;
    ASSERT_FALSE(required) << absence;
    GTEST_SKIP() << absence;
  }

  static bool on_gpu() { return GetParam() == "gpu"; }
};

#define CAMTRIG_ON_EACH_BACKEND(Suite)                             \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "gpu"), \
                           [](const auto& backend) { return backend.param; })

}  // namespace camtrig::test
