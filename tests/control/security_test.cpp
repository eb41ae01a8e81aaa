#include <csignal>

#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

namespace fs = std::filesystem;

TEST(Security, AnAddressBeyondLoopbackIsRefusedWithoutCredentials) {
  const TempDir dir;
  for (const char* setting : {"control.listen=0.0.0.0:0", "control.web=[::]:0"})
    expect_refusal(
        camtrig({"serve"}, {"source=sim:still", "recording.dir=" + dir.path().string(), setting}),
        2, "camtrig credentials DIR");
}

TEST(Security, ADownloadGetsNothingButRecordings) {
  const Served daemon(quiet_camera);
  write_file(daemon.dir / "secret.cine", "secret");
  write_file(daemon.dir / "out/other.json", "secret");
  fs::create_symlink(daemon.dir / "secret.cine", daemon.dir / "out/link.cine");
  const Wire wire(daemon.port);
  for (const std::string& name :
       {std::string("../secret.cine"), (daemon.dir / "secret.cine").string(),
        std::string("link.cine"), std::string("other.json"), std::string("state/journal.jsonl"),
        std::string("other.json\\0.cine")})
    EXPECT_TRUE(wire.ask(fmt::format("download {{name: '{}'}}", name)).has_error()) << name;
}

TEST(Security, AClientsWordsCannotForgeALineOfTheLog) {
  const Served daemon(quiet_camera);
  Wire(daemon.port).ask(R"(client: 'a\nforged' set {assign: 'pre=\n6\n'})");
  EXPECT_THAT(daemon.process->await_log("new settings"),
              HasSubstr(R"("a\nforged" from 127.0.0.1)"));
  EXPECT_THAT(daemon.process->await_log("new settings"), HasSubstr(R"(set ["pre=\n6\n"])"));
}

TEST(Security, MetricsAreNotForASiteThatPointsItsNameHere) {
  const Served daemon(quiet_camera);
  const auto status_for = [&](const std::string& host) {
    return run({"curl", "-s", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}", "-H",
                "Host: " + host, fmt::format("http://127.0.0.1:{}/metrics", daemon.web_port)})
        .out;
  };
  EXPECT_EQ(status_for("localhost:1"), "200");
  EXPECT_EQ(status_for("example.org"), "403");
}

class Tls : public testing::Test {
 protected:
  Tls() {
    answer({"credentials", keys});
    daemon.start("control.credentials = 'keys'\n" + quiet_camera);
  }

  /// A client's folder, with the server's certificate and these files.
  Words with(const std::map<std::string, std::string>& files) {
    const fs::path dir = daemon.dir / fmt::format("client{}", ++clients);
    fs::create_directory(dir);
    fs::copy(keys / "certificate.pem", dir);
    for (const auto& [name, text] : files) write_file(dir / name, text);
    return {"--credentials", dir};
  }

  std::string token(const char* name) const { return read_file(keys / name).substr(0, 64); }

  Served daemon;
  const fs::path keys = daemon.dir / "keys";
  int clients = 0;
};

TEST_F(Tls, TheOperatorsTokenDoesAllAndShowsNowhere) {
  daemon.client_options = with({{"token", "\xEF\xBB\xBF" + token("token") + "\r\n"}});
  daemon.ask({"set", "pre=6"});
  const json event = daemon.ask({"record", "--frames", "3"});
  std::string seen = daemon.ask({"get"}).dump() + daemon.ask({"status"}).dump();
  seen += daemon.stop(SIGTERM).err;
  for (const auto& file : fs::recursive_directory_iterator(daemon.dir / "out"))
    if (file.is_regular_file()) seen += read_file(file);
  EXPECT_THAT(seen, HasSubstr("camtrig changes"));
  EXPECT_THAT(seen, Not(HasSubstr(token("token"))));
  EXPECT_THAT(seen, Not(HasSubstr(token("read-token"))));
  for (const char* secret : {"key.pem", "token", "read-token"})
    EXPECT_EQ(fs::status(keys / secret).permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
  expect_refusal(camtrig({"credentials", keys}), 1, "is there already");
}

TEST_F(Tls, TheReadTokenOnlyReads) {
  daemon.client_options = with({{"read-token", token("read-token")}});
  EXPECT_EQ(daemon.ask({"status"}).at("read_only"), true);
  for (const Words& words : std::vector<Words>{{"set", "pre=6"},
                                               {"unset", "pre"},
                                               {"arm"},
                                               {"disarm"},
                                               {"relearn"},
                                               {"trigger"},
                                               {"record", "--frames", "1"},
                                               {"alarms", "--acknowledge"}})
    expect_refusal(daemon.command(words), 2, "may only read");
  EXPECT_EQ(daemon.ask({"get", "pre"}), 5);
}

TEST_F(Tls, NothingIsServedWithoutTlsTheCertificateAndAToken) {
  expect_refusal(daemon.command({"status"}), 1, "--credentials DIR");
  daemon.client_options = with({{"token", std::string(64, '0')}});
  expect_refusal(daemon.command({"status"}), 1, "token is missing or wrong");
  answer({"credentials", daemon.dir / "other"});
  daemon.client_options =
      with({{"token", token("token")},
            {"certificate.pem", read_file(daemon.dir / "other/certificate.pem")}});
  expect_refusal(daemon.command({"status"}), 1, "certificate verify failed");
}

TEST_F(Tls, MetricsTakeEitherTokenFromAnotherClient) {
  const auto fetch = [&](const std::string& bearer) {
    return run({"curl", "-sS", "--noproxy", "*", "--cacert", keys / "certificate.pem", "-H",
                "Authorization: Bearer " + bearer,
                fmt::format("https://127.0.0.1:{}/metrics", daemon.web_port)})
        .out;
  };
  EXPECT_THAT(fetch(token("read-token")), HasSubstr("camtrig_frames_total"));
  EXPECT_THAT(fetch("wrong"), HasSubstr("Send a token"));
}

}  // namespace
}  // namespace camtrig::test
