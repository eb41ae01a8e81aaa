#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Properties run on a fixed seed unless the caller asks for another.
  setenv("RC_PARAMS", "seed=1", 0);  // NOLINT(concurrency-mt-unsafe): no thread runs yet
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
