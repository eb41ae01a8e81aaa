#include <csignal>
#include <list>
#include <numeric>

#include "core/frame.hpp"
#include "daemon/control/framing.hpp"
#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

TEST(Framing, GivesTheSameMessagesHoweverTheStreamIsCut) {
  expect_property([] {
    const auto sent = *rc::gen::arbitrary<std::vector<std::string>>();
    std::string stream;
    for (const std::string& message : sent) stream += Wire::frame(message);
    control::Deframer deframer(1000);
    std::vector<std::string> taken;
    for (std::size_t at = 0; at < stream.size();) {
      const auto size = pick<std::size_t>(1, 40);
      deframer.add(stream.substr(at, size));
      at += size;
      while (const auto message = deframer.take()) taken.push_back(*message);
    }
    RC_ASSERT(taken == sent);
  });
}

class Protocol : public testing::Test {
 protected:
  void TearDown() override {
    EXPECT_EQ(Wire(daemon.port).ask("status {}").status().cameras(0).lost(), 0);
    EXPECT_EQ(daemon.stop(SIGTERM).status, 0);
  }

  Served daemon{quiet_camera};
};

TEST_F(Protocol, AnswersEachOfManyRequestsOnceByItsId) {
  const Wire wire(daemon.port);
  const std::array kinds{"status {}", "set {assign: 'pre=6'}", "events {}",
                         "get {key: 'nonsense'}"};
  std::vector<std::uint64_t> ids(100);
  std::iota(ids.begin(), ids.end(), 1);
  for (const auto id : ids)
    wire.send(Wire::request(fmt::format("id: {} {}", id, kinds.at(id % 4))));
  wire.stop_sending();
  std::vector<std::uint64_t> answered;
  while (const auto reply = wire.receive()) {
    answered.push_back(reply->id());
    EXPECT_EQ(reply->has_error(), reply->id() % 4 == 3);
  }
  EXPECT_THAT(answered, testing::UnorderedElementsAreArray(ids));
}

TEST_F(Protocol, GivesEachRefusalItsCodeAndStaysOpen) {
  const Wire wire(daemon.port);
  daemon.await_state("armed");
  using Error = v1::Error;
  for (const auto& [request, code] : std::vector<std::pair<std::string, Error::Code>>{
           {"version: 2 status {}", Error::UNSUPPORTED_VERSION},
           {"", Error::UNSUPPORTED_VERSION},
           {"camera: 'other' arm {}", Error::NOT_FOUND},
           {"set {}", Error::INVALID},
           {"set {assign: 'pre=-1'}", Error::INVALID},
           {"set {assign: 'hooks.on_event=[\"true\"]'}", Error::FORBIDDEN},
           {"record {frames: 0}", Error::INVALID},
           {"trigger {frame: 0}", Error::NOT_FOUND},
           {"trigger {frame: 99999999}", Error::INVALID},
           {"trigger {seconds_ago: nan}", Error::INVALID},
           {"trigger {unix_seconds: 1e300}", Error::INVALID},
           {"subscribe {status: true interval_seconds: inf}", Error::INVALID},
           {"download {name: 'absent.cine'}", Error::NOT_FOUND}}) {
    const v1::Reply reply = wire.ask(request);
    EXPECT_TRUE(reply.has_error() && reply.error().code() == code)
        << request << reply.DebugString();
  }
}

TEST_F(Protocol, SaysWhyAndClosesAtWhatIsNoRequest) {
  for (const std::string& bytes :
       {std::string("GET / HTTP/1.1\r\n\r\n"), Wire::frame("\xff\xff\xff")}) {
    const Wire wire(daemon.port);
    wire.send_bytes(bytes);
    EXPECT_EQ(wire.receive().value().error().code(), v1::Error::MALFORMED);
    EXPECT_FALSE(wire.receive());
  }
}

TEST_F(Protocol, OutlivesRequestsWithBytesChangedAtRandom) {
  const std::vector<std::string> texts{
      "get {key: 'rule.motion'}",
      "set {assign: 'rule.x={kind=\"histogram\",bins=4}' remove: 'rule.motion'}",
      "set {unset: 'rule'}",
      "events {last: 3 before: '2027'}",
      "download {name: 'a.cine' offset: 7}",
      "snapshot {max_side: 9}",
      "subscribe {readings: true interval_seconds: 1}",
      "trigger {seconds_ago: 9}"};
  expect_property([&] {
    std::string bytes = Wire::frame(Wire::request(*rc::gen::elementOf(texts)).SerializeAsString());
    for (int changes = pick(1, 3); changes > 0; --changes)
      bytes[pick<std::size_t>(0, bytes.size() - 1)] = static_cast<char>(pick(0, 255));
    const Wire wire(daemon.port);
    wire.send_bytes(bytes);
    RC_ASSERT(Wire(daemon.port).ask("status {}").has_status());
  });
}

TEST_F(Protocol, SilentConnectionsLockNobodyOut) {
  const Wire operators(daemon.port);
  EXPECT_TRUE(operators.ask("status {}").has_status());
  std::list<Wire> silent;
  for (int i = 0; i < 600; ++i) silent.emplace_back(daemon.port);
  EXPECT_TRUE(Wire(daemon.port).ask("status {}").has_status());
  EXPECT_TRUE(operators.ask("status {}").has_status());
  EXPECT_FALSE(silent.front().receive());
}

TEST_F(Protocol, DropsTheStalledAndTheSilentWhileOthersAreServed) {
  const std::string all =
      "subscribe {status: true readings: true histograms: true interval_seconds: 0.01}";
  const Wire stalled(daemon.port, 1024);
  stalled.send(Wire::request(all));
  for (int i = 0; i < 50; ++i) stalled.send(Wire::request("snapshot {}"));
  const Wire silent(daemon.port);
  silent.send_bytes(std::string_view("\0\0\1\0half", 8));
  const Wire watcher(daemon.port);
  watcher.ask("subscribe {events: true}");

  daemon.process->await_log("was dropped, since it took its replies too slowly");
  EXPECT_FALSE(silent.receive());
  const json triggered = daemon.ask({"trigger"});
  EXPECT_EQ(watcher.receive().value().event().frame(), triggered.at("frame"));
}

TEST_F(Protocol, SendsASnapshotAndAHistogramThatAgreeWithTheRecording) {
  daemon.ask({"set", "sim.frames=20", "sim.bits=12"});
  daemon.await_state("ended");
  const Wire wire(daemon.port);
  const v1::Picture picture = wire.ask("snapshot {}").picture();
  const v1::Picture small = wire.ask("snapshot {max_side: 22}").picture();
  ASSERT_EQ(picture.pixels().size(), 64 * 48 * 2);
  ASSERT_EQ(small.pixels().size(), 22 * 16 * 2);
  EXPECT_EQ(small.pixels().substr(2 * (22 + 1), 2), picture.pixels().substr(2 * (3 * 64 + 3), 2));
  std::vector<int> counts(256);
  for (std::size_t i = 0; i < picture.pixels().size(); i += 2)
    ++counts.at((picture.pixels()[i + 1] << 4) +
                (static_cast<std::uint8_t>(picture.pixels()[i]) >> 4));

  wire.ask("subscribe {histograms: true events: true}");
  EXPECT_THAT(wire.receive().value().histogram().counts(), testing::ElementsAreArray(counts));
  EXPECT_EQ(daemon.ask({"trigger"}).at("frame"), picture.frame());
  v1::Reply update;
  while (!update.has_event()) update = wire.receive().value();
  EXPECT_EQ(answer({"histogram", update.event().path()}).at("histograms").back(), json(counts));
}

TEST(Readings, KeepASpikeOfOneFrameAndLeaveOutNoFrame) {
  const std::string camera =
      "source = 'sim:spark'\nfps = 200\nring = 3000\nsim = {width = 64, height = 48, frames = "
      "600}\nrule.brightness.above = 200\n";
  const Served daemon(camera);
  const Wire wire(daemon.port);
  wire.ask("subscribe {readings: true interval_seconds: 0.5}");
  std::vector<v1::Readings> thinned;
  while (thinned.empty() || thinned.back().frames().last() < 599)
    thinned.push_back(wire.receive().value().readings());

  answer(
      {"scan", "sim:spark", "--config", daemon.dir / "rig.toml", "--csv", daemon.dir / "all.csv"});
  std::vector<double> scores;
  std::istringstream rows(read_file(daemon.dir / "all.csv"));
  for (std::string row; std::getline(rows, row);)
    if (!row.starts_with("frame"))
      scores.push_back(std::stod(row.substr(row.find(',', row.find(',') + 1) + 1)));
  ASSERT_GT(std::ranges::max(scores), 0);

  FrameNumber next = thinned.front().frames().first();
  for (const v1::Readings& readings : thinned) {
    EXPECT_EQ(readings.frames().first(), next);
    const auto own = std::span(scores).subspan(next, readings.frames().last() + 1 - next);
    EXPECT_EQ(readings.series(0).min(), std::ranges::min(own));
    EXPECT_EQ(readings.series(0).max(), std::ranges::max(own));
    next = readings.frames().last() + 1;
  }
}

}  // namespace
}  // namespace camtrig::test
