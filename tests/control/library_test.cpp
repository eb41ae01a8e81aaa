#include "daemon/control/library.hpp"

#include <csignal>

#include "capture/sidecar.hpp"
#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Copies of one real recording's sidecar, at other times.
class Shelved : public testing::Test {
 protected:
  /// Returns its name.
  std::string add(const fs::path& dir, const std::string& camera, UtcTime time, bool is_renamed) {
    sidecar_["camera"] = camera;
    sidecar_["time"] = utc_text(time);
    std::string stamp = utc_text(time).substr(0, 23);
    std::erase_if(stamp, [](char letter) { return letter == '-' || letter == ':'; });
    ++count_;
    const std::string name = is_renamed ? fmt::format("best{}.cine", count_)
                                        : fmt::format("{}_{}Z_f{}.cine", camera, stamp, count_);
    write_file(sidecar_path(dir / name), sidecar_.dump());
    write_file(dir / name, "");
    return name;
  }

 private:
  TempDir original_;
  json sidecar_ = json::parse(read_file(sidecar_path(make_recording(original_.path(), 3))));
  int count_ = 0;
};

/// An event's time and name.
using Listed = std::pair<std::string, std::string>;

std::vector<Listed> page_through(control::Library& library, int page_size,
                                 const std::string& camera, const std::vector<v1::Event>& unsaved) {
  v1::ListEvents request;
  request.set_last(page_size);
  std::vector<Listed> listed;
  while (true) {
    const v1::EventList page = library.list(request, camera, unsaved);
    RC_ASSERT(listed.empty() || !page.events().empty());
    for (int i = page.events_size() - 1; i >= 0; --i)
      listed.emplace(listed.begin(), page.events(i).time(), page.events(i).name());
    if (!page.has_earlier()) return listed;
    RC_ASSERT(page.events_size() >= page_size);
    request.set_before(listed.front().first);
  }
}

TEST_F(Shelved, PagesOfEventsHoldEachOnceAndInOrder) {
  expect_property([&] {
    const TempDir first;
    const TempDir second;
    const std::string camera = pick(0, 1) == 0 ? "" : "a";
    std::multiset<Listed> expected;
    std::vector<v1::Event> unsaved;
    for (int i = pick(0, 15); i > 0; --i) {
      // Many share a millisecond, and some their instant.
      const UtcTime time(pick(0, 8) * 400us);
      const std::string own = pick(0, 1) == 0 ? "a" : "b";
      std::string name;
      if (const int kind = pick(0, 4); kind > 0) {
        name = add((kind == 1 ? second : first).path(), own, time, kind == 2);
      } else {
        unsaved.emplace_back().set_camera(own);
        unsaved.back().set_time(utc_text(time));
      }
      if (camera.empty() || own == camera) expected.emplace(utc_text(time), name);
    }

    control::Library library({first.path(), second.path()});
    const std::vector<Listed> listed = page_through(library, pick(1, 4), camera, unsaved);
    RC_ASSERT(std::ranges::is_sorted(listed, {}, &Listed::first));
    RC_ASSERT(std::multiset(listed.begin(), listed.end()) == expected);
  });
}

TEST_F(Shelved, TheListFollowsTheFolder) {
  const TempDir dir;
  control::Library library({dir.path()});
  const auto count = [&] { return library.list({}, "", {}).events_size(); };
  const std::string name = add(dir.path(), "a", UtcTime(1s), false);
  fs::last_write_time(dir.path(), fs::file_time_type::clock::now() - 1h);
  EXPECT_EQ(count(), 1);
  add(dir.path(), "a", UtcTime(2s), false);
  const auto changed = fs::last_write_time(dir.path());
  EXPECT_EQ(count(), 2);
  // As on a file system whose times are coarse.
  fs::remove(dir / name);
  fs::last_write_time(dir.path(), changed);
  EXPECT_EQ(count(), 1);
}

TEST_F(Shelved, EventsListsMoreThanAPage) {
  const Served daemon(quiet_camera);
  constexpr int instants = 3334;
  for (int i = 0; i < instants; ++i)
    for (const char* camera : {"a", "b", "c"})
      add(daemon.dir / "out", camera, UtcTime(i * 1s), false);
  EXPECT_EQ(daemon.ask({"events"}).at("events").size(), 3 * instants);
  const json last = daemon.ask({"events", "--last", "2"}).at("events");
  ASSERT_EQ(last.size(), 2);
  EXPECT_EQ(last.at(1).at("camera"), "c");
}

TEST(Downloads, AreDeletedAfterADayAndNothingBesideThem) {
  Served daemon;
  const fs::path folder = daemon.dir / "out/page_downloads";
  fs::create_directories(folder / "folder");
  const auto make = [&](const char* name, std::chrono::hours age) {
    write_file(folder / name, "pixels");
    fs::last_write_time(folder / name, fs::file_time_type::clock::now() - age);
  };
  make("old.mp4", 25h);
  make("new.mp4", 23h);
  for (const char* name : {".draft", "folder/a.tif", "../b.tif"}) make(name, 25h);
  fs::create_symlink(folder / "../b.tif", folder / "link");

  daemon.start(quiet_camera);
  daemon.process->await_log("old.mp4, which was there only to be downloaded");
  daemon.stop(SIGTERM);
  EXPECT_FALSE(exists(folder / "old.mp4"));
  for (const char* name : {"new.mp4", ".draft", "folder/a.tif", "../b.tif", "link"})
    EXPECT_TRUE(exists(folder / name)) << name;
}

}  // namespace
}  // namespace camtrig::test
