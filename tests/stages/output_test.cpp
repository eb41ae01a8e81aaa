#include <fcntl.h>
#include <sys/file.h>

#include <csignal>

#include "core/file.hpp"
#include "tests/stages/test_stages.hpp"

namespace camtrig::test {
namespace {

TEST(Output, OnlyForceAndSuccessReplaceAFile) {
  for (const char* name : {"a.txt", "a_note.txt"}) {
    const TempDir dir;
    write_file(dir / name, "old");
    expect_refusal(camtrig(faulty(dir / "a.txt")), 1, "--force");
    expect_refusal(camtrig(faulty(dir / "a.txt", {"--force"}), {"fault=crash"}), 1, "crashed");
    EXPECT_EQ(read_file(dir / name), "old");
    answer(faulty(dir / "a.txt", {"--force"}));
    EXPECT_NE(read_file(dir / name), "old");
  }
}

TEST(Output, NoInputIsEverReplaced) {
  const TempDir dir;
  create_directory(dir / "in");
  const std::string input = dir / "in/part_05";
  write_file(input, "precious");
  create_symlink(dir / "in", dir / "link");
  const auto expect_kept = [&](const std::string& in, const std::string& out, const Words& set) {
    expect_refusal(camtrig(faulty(out, {"--force"}, in), set), 2, "never replaced");
    EXPECT_EQ(read_file(input), "precious");
    EXPECT_EQ(names_in(dir / "in"), Names{"part_05"});
  };
  expect_kept(input, input, {});
  expect_kept(input, dir / "link/part_05", {});
  expect_kept("sim:still", input, {"table=" + input});
  expect_kept(dir / "in", input, {});
  expect_kept(dir / "in", dir / "link/", {"files=1"});
  expect_kept(input, dir / "in", {"files=1"});
  expect_refusal(camtrig(faulty(dir / "a", {"--progress-file", input}, input)), 2, "would replace");
}

TEST(Output, ForceReplacesAFoldersEarlierResultAndNothingElse) {
  const TempDir dir;
  create_directory(dir / "o");
  answer(faulty(dir / "o"), {"files=40"});
  write_file(dir / "o/part_7", "kept");
  write_file(dir / "o/part_50", "the user's own");
  write_file(dir / "o/part_05", "retouched");
  rename(dir / "o/part_06", dir / "o/part_60");
  expect_refusal(camtrig(faulty(dir / "o"), {"files=2"}), 1, "--force");
  expect_refusal(camtrig(faulty(dir / "o", {"--force"}), {"text=a file"}), 1, "did not write");
  EXPECT_THAT(run(camtrig(faulty(dir / "o/.", {"--force"}), {"files=2", "text=new"})).err,
              HasSubstr("part_05 and 2 more are named like"));
  EXPECT_EQ(names_in(dir / "o"),
            (Names{"part_7", "part_00", "part_01", "part_05", "part_50", "part_60"}));
  EXPECT_EQ(read_file(dir / "o/part_00"), "new");
}

TEST(Output, OneRunAtATimeWritesAPathAndTheNextClearsUpAfterAKill) {
  const TempDir dir;
  Process first(camtrig(faulty(dir / "a"), {"fault=hang", "files=3"}));
  first.await_log("written");
  expect_refusal(camtrig(faulty(dir / "a")), 1, "another run");
  first.signal(SIGKILL);
  first.finish();
  // The lock is free once the worker has died too.
  flock(File(dir / ".a.partial/lock", O_RDWR).descriptor(), LOCK_EX);
  EXPECT_EQ(names_in(dir.path()), Names{".a.partial"});
  answer(faulty(dir / "a"));
  EXPECT_EQ(names_in(dir.path()), (Names{"a", "a_note.txt"}));
}

}  // namespace
}  // namespace camtrig::test
