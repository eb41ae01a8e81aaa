#include <csignal>

#include "tests/stages/test_stages.hpp"

namespace camtrig::test {
namespace {

TEST(Run, TheResultNamesThePublishedFiles) {
  const TempDir dir;
  const json result = answer(faulty(dir / "new/a.txt", {"--progress-file", dir / "progress"}));
  EXPECT_EQ(result.at("backend"), "cpu");
  EXPECT_EQ(result.at("outputs"), json({dir / "new/a.txt", dir / "new/a_note.txt"}));
  EXPECT_EQ(result.at("preview"), (dir / "new/a_note.txt").native());
  EXPECT_EQ(names_in(dir / "new"), (Names{"a.txt", "a_note.txt"}));
  EXPECT_EQ(read_file(dir / "progress"), "1.0000\n");
}

TEST(Run, AFaultFailsTheRunAndLeavesNothing) {
  const TempDir dir;
  const std::map<std::string, std::string> faults{
      {"throw", "cannot finish " + (dir / "a").native()},
      {"crash", "crashed: Segmentation fault"},
      {"exit", "before it was done"},
      {"hoard", "out of memory"},
      {"silent", "did not write"}};
  for (const auto& [fault, cause] : faults) {
    expect_refusal(camtrig(faulty(dir / "a"), {"fault=" + fault}), 1, cause);
    EXPECT_EQ(names_in(dir.path()), Names{}) << fault;
  }
}

TEST(Run, SigtermCancelsEvenAStageThatHangs) {
  const TempDir dir;
  for (const std::string fault : {"wait", "hang"}) {
    Process process(camtrig(faulty(dir / "a"), {"fault=" + fault}));
    process.await_log("written");
    process.signal(SIGTERM);
    const Outcome outcome = process.finish();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cancelled"));
    EXPECT_EQ(names_in(dir.path()), Names{});
  }
}

TEST(Run, WrongSettingsAreRefusedByName) {
  const TempDir dir;
  expect_refusal(camtrig(faulty(dir / "a"), {"flies=1"}), 2,
                 "nearest is files (`camtrig stages faulty`");
  write_file(dir / "s.toml", "\nfiles = 100\n");
  expect_refusal(camtrig(faulty(dir / "a", {"--config", dir / "s.toml"})), 2,
                 "s.toml:2: files = 100: expected a whole number");
}

TEST(Run, CheckResolvesSettingsAndListsPaths) {
  const TempDir dir;
  write_file(dir / "s.toml", "table = 'leds.csv'\ntext = 'overruled'\n");
  const json plan = answer(faulty(dir / "o/a.tif", {"--check", "--config", dir / "s.toml"}, "/in"),
                           {R"(text=a "b" #1, \c)"});
  EXPECT_EQ(plan.at("reads"), json({"/in", dir / "s.toml", dir / "leds.csv"}));
  EXPECT_EQ(plan.at("writes"), json({dir / "o/a.tif", dir / "o/a_note.txt"}));
  EXPECT_EQ(plan.at("settings").at("text"), R"(a "b" #1, \c)");
  EXPECT_EQ(names_in(dir.path()), Names{"s.toml"});

  const json again = answer(faulty(dir / "a", {"--check"}), plan.at("assignments"));
  EXPECT_EQ(again.at("settings"), plan.at("settings"));
}

TEST(Run, AMissingOrBrokenGpuModuleStopsOnlyRunsThatDemandIt) {
  const TempDir dir;
  expect_refusal(camtrig(faulty(dir / "a", {"--backend", "gpu"})), 1, "has no GPU module");
  expect_refusal(camtrig(faulty(dir / "a", {"--backend", "both"})), 1, "has no GPU module");
  copy(test_stages / "faulty.so", dir.path());
  write_file(dir / "faulty.gpu.so", "broken");
  expect_refusal(camtrig(faulty(dir / "a", {"--plugins", dir.path(), "--backend", "gpu"})), 1,
                 "cannot be loaded");
  EXPECT_EQ(answer(faulty(dir / "a", {"--plugins", dir.path()})).at("backend"), "cpu");
}

TEST(Run, BothBackEndsAreSavedAndCompared) {
  const TempDir dir;
  for (const char* name : {"faulty.so", "faulty.gpu.so"})
    copy(test_stages / "faulty.so", dir / name);
  const json both = answer(faulty(dir / "o/a.txt", {"--plugins", dir.path(), "--backend", "both"}),
                           {"text=made"});
  EXPECT_EQ(both.at("identical"), false);
  EXPECT_EQ(both.at("gpu").at("output"), (dir / "o/a_gpu.txt").native());
  EXPECT_EQ(read_file(dir / "o/a.txt"), "made");
  EXPECT_EQ(read_file(dir / "o/a_gpu.txt"), "made on the card");
  EXPECT_EQ(answer(faulty(dir / "b", {"--plugins", dir.path()})).at("backend"), "gpu");
}

}  // namespace
}  // namespace camtrig::test
