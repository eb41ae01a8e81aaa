#include "tests/stages/test_stages.hpp"

namespace camtrig::test {
namespace {

TEST(Package, TheExampleBuildsOutsideTheTreeAndAnInstalledProgramFindsIt) {
  const TempDir dir;
  const auto cmake = [](Words words) {
    words.insert(words.begin(), "cmake");
    const Outcome outcome = run(words);
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  };
  copy(std::filesystem::path(CAMTRIG_SOURCE) / "processing/example", dir / "source");
  cmake({"--install", CAMTRIG_BUILD, "--component", "sdk", "--prefix", dir / "prefix"});
  cmake({"-S", dir / "source", "-B", dir / "build", "-G", "Ninja",
         "-DCMAKE_PREFIX_PATH=" + (dir / "prefix").native()});
  cmake({"--build", dir / "build"});
  cmake({"--install", dir / "build", "--prefix", dir / "prefix"});
  create_directory(dir / "prefix/bin");
  copy(std::filesystem::path(camtrig({}).at(0)), dir / "prefix/bin");

  write_file(dir / "in.pgm", "P5 2 2 255\n\x01\x02\x03\x08");
  const Outcome outcome = run({dir / "prefix/bin/camtrig", "run", "mean", dir / "in.pgm", "--out",
                               dir / "means.csv", "--set", "dark=1"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_file(dir / "means.csv"), "frame,mean\n0,2.5\n");
}

}  // namespace
}  // namespace camtrig::test
