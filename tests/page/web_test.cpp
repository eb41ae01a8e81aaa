#include <csignal>

#include "tests/page/viewer.hpp"

namespace camtrig::test {
namespace {

namespace fs = std::filesystem;

class Web : public testing::Test {
 protected:
  /// The response with its headers.
  std::string fetch(const std::string& path, const Words& headers = {}) const {
    Words words{"curl", "-si", "--noproxy", "*", "--path-as-is"};
    for (const std::string& header : headers) words.insert(words.end(), {"-H", header});
    words.push_back(fmt::format("http://127.0.0.1:{}{}", daemon.web_port, path));
    return run(words).out;
  }

  Served daemon{quiet_camera};
};

TEST_F(Web, ServesItsOwnFilesAndNoOthers) {
  EXPECT_THAT(fetch("/?from=bookmark"),
              testing::AllOf(HasSubstr("<title>camtrig"), HasSubstr("frame-ancestors 'none'")));
  EXPECT_THAT(fetch("/main.js"), HasSubstr("text/javascript"));
  for (const char* path : {"/rig.toml", "/../rig.toml", "/out/"})
    EXPECT_THAT(fetch(path), HasSubstr("404 Not Found")) << path;
  EXPECT_THAT(fetch("/ws"), HasSubstr("400 Bad Request"));
}

TEST_F(Web, RefusesOtherSites) {
  const std::string own = fmt::format("127.0.0.1:{}", daemon.web_port);
  for (const char* path : {"/", "/ws", "/metrics"}) {
    for (const Words& headers : std::vector<Words>{{"Origin: http://example.org"},
                                                   {"Origin: null"},
                                                   {"Origin: http://127.0.0.1:1"},
                                                   {"Origin: https://" + own},
                                                   {"Origin: http://" + own + ".example.org"},
                                                   {"Host: example.org"},
                                                   {"Host: a.test", "Origin: http://a.test"}})
      EXPECT_THAT(fetch(path, headers), HasSubstr("403 Forbidden")) << path << headers[0];
  }
  EXPECT_THAT(fetch("/", {"Origin: http://" + own}), HasSubstr("200 OK"));
}

TEST_F(Web, ClosesOnWhatIsNoRequestAndGoesOn) {
  Viewer garbled(daemon);
  garbled.send_bytes("\xff\xff\xff");
  EXPECT_EQ(garbled.receive().error().code(), v1::Error::MALFORMED);
  EXPECT_ANY_THROW(garbled.receive());
  EXPECT_ANY_THROW(Viewer(daemon).ask("client: '" + std::string(300'000, 'x') + "' status {}"));

  Viewer viewer(daemon);
  EXPECT_EQ(viewer.ask("id: 7 status {}").id(), 7);
  EXPECT_EQ(daemon.stop(SIGTERM).status, 0);
}

TEST_F(Web, DownloadsExportsAndNothingBesideThem) {
  const fs::path exports = daemon.dir / "out/page_downloads";
  fs::create_directories(exports / "folder");
  for (const char* name : {"a.tif", ".draft", "folder/b.tif", "../c.tif"})
    write_file(exports / name, "pixels");
  fs::create_symlink(daemon.dir / "rig.toml", exports / "link");
  Viewer viewer(daemon);
  const auto download = [&](const std::string& name) {
    return viewer.ask("download {name: '" + name + "'}");
  };

  EXPECT_EQ(download("page_downloads/a.tif").chunk().data(), "pixels");
  for (const char* name :
       {"page_downloads/.draft", "page_downloads/folder", "page_downloads/folder/b.tif",
        "page_downloads/link", "page_downloads/", "page_downloads/..", "page_downloads/../c.tif",
        "c.tif", "page_downloads/a.tif\\0"})
    EXPECT_TRUE(download(name).has_error()) << name;
  fs::rename(exports, daemon.dir / "elsewhere");
  fs::create_directory_symlink(daemon.dir / "elsewhere", exports);
  EXPECT_TRUE(download("page_downloads/a.tif").has_error());
}

TEST(Demo, InATerminalNamesThePageAndKeepsRecording) {
  const TempDir dir;
  // `script` lends it a terminal, and the shell there gives way to it.
  Process demo({"script", "--quiet", "--flush", "--command",
                fmt::format("exec '{}' demo --set 'control={{listen=0,web=0}}' --set "
                            "'recording.dir={}' --set rule.motion.holdoff=0 --set sim.width=32",
                            camtrig({}).front(), dir.path().native()),
                "/dev/stderr"});
  EXPECT_THAT(demo.await_log("Ctrl-C ends it"), HasSubstr("Open http://127.0.0.1:"));
  demo.await_log("frame 35");
  demo.signal(SIGTERM);
  demo.finish();
}

}  // namespace
}  // namespace camtrig::test
