#include <fcntl.h>

#include "core/file.hpp"
#include "processing/jobs/confinement.hpp"
#include "tests/jobs/workshop.hpp"

namespace camtrig::test {
namespace {

using namespace jobs;
namespace fs = std::filesystem;

constexpr const char* outside = "where jobs may read and write";

class Confined : public QueueWorkshop {
 protected:
  Confined() {
    create_directories(dir / "data2");
    create_directories(data / "sub");
    write_file(dir / "data2/in", "private");
    fs::create_symlink("../data2", data / "away");
    fs::create_symlink("../data2/new", data / "dangling");
    fs::create_symlink("..", data / "sub/up");
    fs::create_symlink("loop", data / "loop");
  }

  std::string refusal(const Submission& submission) {
    return error_of<UsageError>([&] { queue().submit(submission); });
  }
};

// The reference is the kernel: where a file really lies once it has been made.
TEST_F(Confined, NoAcceptedPathLeadsOutside) {
  const Confinement confinement(setup);
  int accepted = 0;
  expect_property([&] {
    for (int round = 0; round < 20; ++round) {
      constexpr std::array parts{"..",   ".",        "data", "data2", "sub",
                                 "away", "dangling", "up",   "loop",  "absent"};
      fs::path path = data;
      for (int count = pick(1, 5); count > 0; --count) path /= parts.at(pick(0, 9));
      if (pick(0, 1) == 1) path /= "file";
      if (!error_of([&] { path = confinement.writable(path); }).empty()) continue;
      ++accepted;
      while (!exists(symlink_status(path))) path = path.parent_path();
      const File nearest(path, O_PATH);
      const fs::path real = fs::read_symlink(fmt::format("/proc/self/fd/{}", nearest.descriptor()));
      RC_ASSERT((real / "").native().starts_with((canonical(data) / "").native()));
    }
  });
  EXPECT_GT(accepted, 100);
}

TEST_F(Confined, InputsOutputsAndSettingsAreAllChecked) {
  for (const char* path : {"../data2/in", "away/in", "absent/../away/in", "dangling"}) {
    SCOPED_TRACE(path);
    Submission reading = puppet("out");
    reading.task.input = data / path;
    EXPECT_THAT(refusal(reading), HasSubstr(outside));
    Submission writing = puppet(path);
    writing.task.force = true;
    EXPECT_THAT(refusal(writing), HasSubstr(outside));
    EXPECT_THAT(refusal(puppet("out", {fmt::format("tail={}", path)})), HasSubstr(outside));
  }
  write_file(data / "clip.cihx", "");
  fs::create_symlink("../data2/in", data / "clip.mraw");
  EXPECT_THAT(refusal({{"export", data / "clip.cihx", data / "out.tif"}}), HasSubstr(outside));
  Submission folder = puppet("sub/out");
  folder.task.input = data;
  EXPECT_THAT(refusal(folder), HasSubstr(outside));
  EXPECT_THAT(refusal(puppet(std::string("out\0x", 5))), HasSubstr("NUL"));
  EXPECT_EQ(await_end(submit("sub/up/out", {"tail=sub/up/in"})).state, State::done);
  EXPECT_EQ(read_file(data / "out"), "inputinput");
}

TEST_F(Confined, TheDaemonsOwnFilesAreNeverReplaced) {
  create_directories(recordings);
  write_file(recordings / "event.cine", "frames");
  setup.settings.plugins.push_back(data / "sub");
  for (const auto& [path, cause] : {std::pair{"../recordings/event.cine", "never replaces"},
                                    {"../recordings", "something new inside it"},
                                    {"../jobs/queue/jobs.sqlite", "own files"},
                                    {"../recordings/state/new", "own files"},
                                    {"sub/new.so", "plug-ins"}}) {
    Submission submission = puppet(path);
    submission.task.force = true;
    EXPECT_THAT(refusal(submission), HasSubstr(cause));
  }
  EXPECT_EQ(await_end(queue().submit({.task = {"puppet", "event.cine", "copy"}}).id).error, "");
  EXPECT_EQ(read_file(recordings / "copy"), "frames");
}

TEST_F(Confined, APathIsCheckedAgainAtTheStart) {
  setup.settings.workers = 0;
  const JobId id = submit("later/out");
  fs::create_symlink("../data2", data / "later");
  setup.settings.workers = 1;
  apply();
  EXPECT_THAT(await_end(id).error, HasSubstr(outside));
  EXPECT_FALSE(exists(dir / "data2/out"));
}

}  // namespace
}  // namespace camtrig::test
