// The daemon as its service manager and its operator see it, also when a camera hangs.

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>
#include <thread>

#include "daemon/control/service.hpp"
#include "daemon/watch/service_manager.hpp"
#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;

/// Stands in for systemd.
class Notifications : public testing::Test {
 protected:
  Notifications() {
    sockaddr_un address{AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    EXPECT_EQ(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  }

  /// Those up to one that starts so, or until none has come for `patience`.
  Words until(const std::string& start, std::chrono::milliseconds patience = 1min) const {
    Words heard;
    pollfd readable{socket_.get(), POLLIN};
    while ((heard.empty() || !heard.back().starts_with(start)) &&
           poll(&readable, 1, static_cast<int>(patience.count())) > 0) {
      std::string& text = heard.emplace_back(4096, '\0');
      text.resize(recv(socket_.get(), text.data(), text.size(), 0));
    }
    return heard;
  }

  TempDir dir;
  const std::string path = dir / "notify";

 private:
  Descriptor socket_{socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
};

TEST_F(Notifications, TellOfTheStartEachReloadAndTheStop) {
  Served daemon;
  daemon.start(quiet_camera, {"env", "NOTIFY_SOCKET=" + path, "WATCHDOG_USEC=400000"});
  EXPECT_THAT(until("READY=1"), ElementsAre("READY=1"));
  EXPECT_THAT(until("STATUS=main: armed"), Contains("STATUS=main: armed, 0 events, 0 lost"));
  for (int beat = 0; beat < 3; ++beat) EXPECT_THAT(until("WATCHDOG=1"), Contains("WATCHDOG=1"));
  daemon.process->signal(SIGHUP);
  EXPECT_THAT(until("READY=1"), Contains("RELOADING=1"));
  daemon.process->signal(SIGTERM);
  EXPECT_THAT(until("STOPPING=1"), Contains("STOPPING=1"));
  EXPECT_EQ(daemon.process->finish().status, 0);
}

/// A client that keeps its replies.
class Caller final : public control::Peer {
 public:
  void answer(std::string reply) override { promise_.set_value(std::move(reply)); }
  void tell(std::string /*reply*/) override {}
  bool is_behind() const override { return false; }
  bool is_gone() const override { return false; }
  void set_subscribed(bool /*subscribed*/) override {}
  const std::string& address() const override { return address_; }

  bool is_answered() const { return reply_.wait_for(0s) == std::future_status::ready; }
  v1::Reply reply() const {
    v1::Reply reply;
    reply.ParseFromString(reply_.get());
    return reply;
  }

 private:
  std::string address_ = "a test";
  std::promise<std::string> promise_;
  std::shared_future<std::string> reply_ = promise_.get_future();
};

/// Until the rig is started, its deciding thread does as little as one that hangs.
class Hang : public Notifications {
 protected:
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment
  Hang() {
    setenv("NOTIFY_SOCKET", path.c_str(), 1);
    setenv("WATCHDOG_USEC", "4", 1);
  }
  ~Hang() override {
    unsetenv("NOTIFY_SOCKET");
    unsetenv("WATCHDOG_USEC");
  }
  // NOLINTEND(concurrency-mt-unsafe)

  std::shared_ptr<Caller> ask(const std::string& text) {
    const auto caller = std::make_shared<Caller>();
    service.handle({Wire::request(text), caller, control::Rights::operate});
    return caller;
  }

  v1::CameraStatus status() { return ask("status {}")->reply().status().cameras(0); }

  bool feeds_watchdog() const {
    ServiceManager().tend(rig);
    return std::ranges::count(until("WATCHDOG=1", 0ms), "WATCHDOG=1") > 0;
  }

  void idle() {
    std::this_thread::sleep_for(10ms);
    rig.tend();
  }

  SettingsBook book{{.assignments = {"source=sim:still", "sim.frames=1", "fps=100",
                                     "rule.histogram={}", "recording.dir=" + dir.path().string()}}};
  Rig rig{book.settings()};
  Tuner tuner{book, rig, false};
  Journal journal{dir.path()};
  control::Service service{rig, tuner, journal,
                           [] { return std::map<std::string, std::string>(); }};
};

TEST_F(Hang, HoldsUpOnlyWhatNeedsTheCameraAndShowsInTheStatus) {
  std::vector<std::shared_ptr<Caller>> waiting;
  for (const char* request :
       {"snapshot {}", "preview {}", "histogram {rule: 'histogram'}", "disarm {}", "relearn {}",
        "trigger {}", "trigger {seconds_ago: 0}", "set {assign: 'post=3'}"})
    waiting.push_back(ask(request));
  const auto answered = [&] { return std::ranges::count_if(waiting, &Caller::is_answered); };

  bool is_started = false;
  service.change_settings([&] {
    idle();
    if (is_started || status().state() != "hung") return;
    EXPECT_THAT(status().alarms(), Contains("analysis_hung"));
    EXPECT_EQ(answered(), 0);
    EXPECT_FALSE(feeds_watchdog());
    for (const char* request : {"snapshot {}", "arm {}", "trigger {}", "record {frames: 1}"})
      EXPECT_EQ(ask(request)->reply().error().code(), v1::Error::UNAVAILABLE) << request;
    is_started = true;
    rig.start();
  });

  EXPECT_TRUE(waiting.back()->reply().has_applied());
  while (answered() < std::ssize(waiting) || status().state() != "ended") idle();
  EXPECT_THAT(status().alarms(), Not(Contains("analysis_hung")));
  EXPECT_TRUE(feeds_watchdog());
}

TEST(Stop, ReachesTheCamerasBesideOneThatHangs) {
  const TempDir dir;
  const SettingsBook book({.assignments = {"camera.a={source='sim:still',fps=100}",
                                           "camera.b={source='sim:still',fps=100}",
                                           "recording.dir=" + dir.path().string()}});
  Rig rig(book.settings());
  const Camera& never_started = rig.cameras()[0];
  Camera& healthy = rig.cameras()[1];
  healthy.start();
  while (!healthy.is_at_rest()) {
    std::this_thread::sleep_for(10ms);
    rig.tend();
    rig.stop_beside_hang();
  }
  EXPECT_EQ(never_started.status().state, State::hung);
  EXPECT_EQ(healthy.status().state, State::ended);
}

TEST(Unit, PassesSystemdsOwnCheck) {
  const TempDir dir;
  std::string unit = read_file(CAMTRIG_SOURCE_DIR "/systemd/camtrig.service.in");
  const std::string program = "@prefix@/bin/camtrig";
  write_file(dir / "camtrig.service",
             unit.replace(unit.find(program), program.size(), camtrig({}).front()));
  const Outcome check = run({"systemd-analyze", "verify", "--man=no", dir / "camtrig.service"});
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.err, Not(HasSubstr("camtrig.service")));
}

}  // namespace
}  // namespace camtrig::test
