#include "daemon/doctor/checks.hpp"

#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using namespace camtrig::doctor;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A well-tuned machine made of files, and a GigE camera that sends 100 MB/s. Nothing is opened.
class Doctor : public testing::Test {
 protected:
  void SetUp() override {
    put("proc/sys/net/core/rmem_max", "67108864\n");
    put("proc/net/route",
        "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT\n"
        "office\t00000000\t016433C6\t0003\t0\t0\t100\t00000000\t0\t0\t0\n"
        "cams\t000200C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0\n");
    put("sys/class/net/office/mtu", "1500\n");
    put("sys/class/net/cams/mtu", "9000\n");
    put("sys/class/net/cams/speed", "1000\n");
    put("sys/module/usbcore/parameters/usbfs_memory_mb", "16\n");
    put("proc/meminfo", "MemAvailable:    8000000 kB\nSwapTotal:             0 kB\n");
    put("proc/self/limits", "Max locked memory         8388608              8388608    bytes\n");
  }

  void put(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root / path).parent_path());
    write_file(root / path, text);
  }

  /// "level name: fix" for each check that is not ok.
  std::vector<std::string> complaints(int cameras = 1) const {
    const std::vector needs(cameras, needs_of(camera, make_layout(1000, 100, 8)));
    std::vector<std::string> found;
    for (const Check& check : examine(needs, read_kernel(root.path()), disks, {.error = "no card"}))
      if (check.level != Level::ok)
        found.push_back(fmt::format("{} {}: {}", level_names.at(static_cast<int>(check.level)),
                                    check.name, check.fix));
    return found;
  }

  TempDir root;
  CameraSettings camera{.source = {.source = "aravis:192.0.2.10", .fps = 1000}};
  std::array<Disk, 2> disks{
      {{"recording.dir", "/data", 1e9, 1e12}, {"recording.second_dir", "/spare", 1e9, 1e12}}};
  Disk& disk = disks[0];
};

TEST_F(Doctor, PassesATunedMachine) { EXPECT_THAT(complaints(), IsEmpty()); }

TEST_F(Doctor, FailsSmallSocketBuffersOnlyForANetworkCamera) {
  put("proc/sys/net/core/rmem_max", "212992\n");
  EXPECT_THAT(complaints(),
              ElementsAre(HasSubstr("failure socket_buffers: echo net.core.rmem_max=")));
  camera.source.source = "sim:still";
  EXPECT_THAT(complaints(), IsEmpty());
}

TEST_F(Doctor, JudgesTheInterfaceThatLeadsToTheCameras) {
  EXPECT_THAT(complaints(2), ElementsAre(HasSubstr("failure link_speed")));
  put("sys/class/net/cams/mtu", "1500\n");
  EXPECT_THAT(complaints(), ElementsAre("warning mtu: sudo ip link set dev cams mtu 9000"));
}

TEST_F(Doctor, JudgesUsbIfACameraMayBeOnIt) {
  camera.source.source = "aravis:";
  put("sys/class/net/office/mtu", "9000\n");
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("warning usb_memory: echo 1000 |")));
  put("sys/module/usbcore/parameters/usbfs_memory_mb", "0\n");
  EXPECT_THAT(complaints(), IsEmpty());

  for (const auto& [file, text] : {std::pair{"2-1:1.0/bInterfaceClass", "ef"},
                                   {"2-1:1.0/bInterfaceSubClass", "05"},
                                   {"2-1:1.0/bInterfaceProtocol", "00"},
                                   {"2-1/busnum", "2"},
                                   {"2-1/devnum", "14"},
                                   {"2-1/speed", "480"}})
    put(fmt::format("sys/bus/usb/devices/{}", file), text);
  EXPECT_THAT(complaints(),
              ElementsAre(HasSubstr("failure usb_access"), HasSubstr("warning usb_speed")));
  put("dev/bus/usb/002/014", "");
  put("sys/bus/usb/devices/2-1/speed", "5000");
  EXPECT_THAT(complaints(), IsEmpty());
}

TEST_F(Doctor, WantsRingsInMemoryAndLockedWhereThereIsSwap) {
  put("proc/meminfo", "MemAvailable:    8000000 kB\nSwapTotal:       1000000 kB\n");
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("warning locked_memory")));
  put("proc/self/limits", "Max locked memory         unlimited            unlimited    bytes\n");
  EXPECT_THAT(complaints(), IsEmpty());
  put("proc/meminfo", "MemAvailable:    100000 kB\n");
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("failure memory")));
}

TEST_F(Doctor, FailsWithoutAGpuOnlyIfOneIsDemanded) {
  camera.backend.choice = BackendSettings::Choice::gpu;
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("failure gpu")));
}

TEST_F(Doctor, FailsASlowDiskIfTheRingCannotMakeUpForIt) {
  disk.bytes_per_second = 50e6;
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("failure disk_speed")));
  camera.extend = false;
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("warning disk_speed")));
}

TEST_F(Doctor, FailsADiskWithoutRoomForOneEvent) {
  disk.free_bytes = 60e6;
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("warning disk_space")));
  disk.free_bytes = 40e6;
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("failure disk_space")));
}

TEST_F(Doctor, JudgesTheSecondDirectoryLikeTheFirst) {
  disks[1].bytes_per_second = 50e6;
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("disk_speed: put recording.second_dir on")));
  disks[1] = try_disk("recording.second_dir", root / "proc/meminfo/below");
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("failure disk: set recording.second_dir")));
}

TEST_F(Doctor, SaysWhenItCannotKnowTheRate) {
  camera.source.fps.reset();
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("warning rate")));
}

}  // namespace
}  // namespace camtrig::test
