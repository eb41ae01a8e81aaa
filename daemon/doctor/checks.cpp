#include "daemon/doctor/checks.hpp"

#include <netinet/in.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace camtrig::doctor {
namespace {

using config::size_text;
using Cameras = std::span<const Needs>;
using Link = Needs::Link;

double total(Cameras cameras, double Needs::* amount) {
  double sum = 0;
  for (const Needs& camera : cameras) sum += camera.*amount;
  return sum;
}

bool uses(Cameras cameras, Link link) {
  return std::ranges::count(cameras, link, &Needs::link) > 0;
}

Check check(std::string name, Level level, std::string finding, std::string fix) {
  return {std::move(name), level, std::move(finding), level == Level::ok ? "" : std::move(fix)};
}

Level level_for(bool fails, bool warns) {
  if (fails) return Level::failure;
  return warns ? Level::warning : Level::ok;
}

Check socket_buffers(Cameras cameras, const Kernel& kernel) {
  constexpr std::int64_t least = 4 << 20;
  const auto& limit = kernel.socket_buffer_limit;
  const bool is_small = limit < least;
  return check(
      "socket_buffers",
      level_for(limit && is_small && uses(cameras, Link::network),
                is_small && (uses(cameras, Link::network) || uses(cameras, Link::either))),
      fmt::format("net.core.rmem_max is {}; a GigE camera needs at least {}",
                  limit ? std::to_string(*limit) : "hidden here", least),
      "echo net.core.rmem_max=33554432 | sudo tee /etc/sysctl.d/60-camtrig.conf && sudo sysctl "
      "--system");
}

/// The interface with the narrowest route to an address; null for loopback, or if there is none.
const Kernel::Interface* interface_for(std::uint32_t address, const Kernel& kernel) {
  if (ntohl(address) >> 24 == IN_LOOPBACKNET) return nullptr;
  const Kernel::Interface* best = nullptr;
  int best_bits = -1;
  for (const Kernel::Interface& interface : kernel.interfaces)
    for (const auto& [destination, mask] : interface.routes) {
      if ((address & mask) != destination || std::popcount(mask) <= best_bits) continue;
      best = &interface;
      best_bits = std::popcount(mask);
    }
  return best;
}

void check_networks(Cameras cameras, const Kernel& kernel, std::vector<Check>& checks) {
  for (const Kernel::Interface& interface : kernel.interfaces) {
    std::vector<Needs> behind;
    std::ranges::copy_if(cameras, std::back_inserter(behind), [&](const Needs& camera) {
      return camera.link == Link::network && interface_for(camera.address, kernel) == &interface;
    });
    if (!interface.mtu || (behind.empty() && !uses(cameras, Link::either))) continue;
    checks.push_back(
        check("mtu", level_for(false, interface.mtu < 8000),
              fmt::format("{} has an MTU of {}; a GigE camera on it is safest with 9000",
                          interface.name, *interface.mtu),
              fmt::format("sudo ip link set dev {} mtu 9000", interface.name)));

    const double rate = total(behind, &Needs::per_second);
    if (rate == 0 || interface.megabits <= 0) continue;
    // Each packet has 36 bytes of IP, UDP and GVSP headers, and takes 38 more on the wire.
    const double carries =
        *interface.megabits * 1e6 / 8 * (*interface.mtu - 36) / (*interface.mtu + 38);
    checks.push_back(check(
        "link_speed", level_for(rate > carries, rate > 0.9 * carries),
        fmt::format("{} carries {}/s of pixels, and its cameras send {}/s", interface.name,
                    size_text(carries), size_text(rate)),
        fmt::format("use a faster link, or lower fps or the frame size to {:.0f}% of what it is",
                    std::floor(90 * carries / rate))));
  }
}

Check usb_memory(Cameras cameras, const Kernel& kernel) {
  constexpr int wanted = 1000;
  constexpr int in_flight = 8;  // At most, for each camera of Aravis's.
  const auto& megabytes = kernel.usb_megabytes;
  if (!megabytes) return {"usb_memory", Level::ok, "the kernel has no USB"};
  const auto count = std::max<std::int64_t>(std::ssize(kernel.usb_cameras), 1);
  // 0 is no limit.
  const bool is_small =
      uses(cameras, Link::either) && megabytes != 0 && megabytes <= 2 * in_flight * count;
  return check(
      "usb_memory", level_for(false, is_small),
      fmt::format("usbfs_memory_mb is {}; all USB devices share it, and each camera takes up to {}",
                  *megabytes, in_flight),
      fmt::format("echo {0} | sudo tee /sys/module/usbcore/parameters/usbfs_memory_mb  # to keep "
                  "it, boot with usbcore.usbfs_memory_mb={0}",
                  wanted));
}

void check_usb_cameras(Cameras cameras, const Kernel& kernel, std::vector<Check>& checks) {
  constexpr int usb3_megabits = 5000;
  if (!uses(cameras, Link::either)) return;
  for (const auto& [node, megabits, may_be_opened] : kernel.usb_cameras) {
    checks.push_back(
        check("usb_access", level_for(!may_be_opened, false),
              fmt::format("this user may {}open the camera {}", may_be_opened ? "" : "not ",
                          node.native()),
              "install camtrig's udev rule, then `sudo adduser $USER camtrig` and log in again"));
    if (megabits)
      checks.push_back(check("usb_speed", level_for(false, megabits < usb3_megabits),
                             fmt::format("the camera {} has {} Mbit/s", node.native(), *megabits),
                             "use a USB 3 port and cable"));
  }
}

Check memory(double rings, double available) {
  return check(
      "memory", level_for(rings > available, rings > 0.9 * available),
      fmt::format("the rings take {} of the {} available", size_text(rings), size_text(available)),
      "set a smaller `ring`, or shorten `pre` and `post`");
}

Check locked_memory(double rings, const Kernel& kernel) {
  if (!kernel.has_swap) return {"locked_memory", Level::ok, "there is no swap for a ring to go to"};
  if (!kernel.lock_limit) return {"locked_memory", Level::ok, "any amount may be locked"};
  return check("locked_memory", level_for(false, rings == 0 || rings >= *kernel.lock_limit),
               fmt::format("{} may be locked; rings beyond that can be swapped out",
                           size_text(static_cast<double>(*kernel.lock_limit))),
               "echo \"$USER - memlock unlimited\" | sudo tee /etc/security/limits.d/camtrig.conf  "
               "# then log in again; in a service, LimitMEMLOCK=infinity");
}

Check graphics_card(Cameras cameras, const Gpu& gpu) {
  if (gpu.error.empty()) return {"gpu", Level::ok, gpu.name};
  if (std::ranges::count(cameras, BackendSettings::Choice::gpu, &Needs::backend) == 0)
    return {"gpu", Level::ok, "the CPU will analyse, since " + gpu.error};
  return {"gpu", Level::failure, "a camera's backend is gpu, but " + gpu.error,
          "set backend = \"cpu\", or see that `nvidia-smi` works and camtrig is built with CUDA"};
}

Check disk_speed(Cameras cameras, const Disk& disk) {
  const double rate = total(cameras, &Needs::per_second);
  // While every camera records, this share of what comes has to wait in the rings.
  const double waiting = rate > disk.bytes_per_second ? 1 - disk.bytes_per_second / rate : 0;
  const bool overflows = std::ranges::any_of(cameras, [&](const Needs& camera) {
    return waiting * camera.longest_event > camera.backlog;
  });
  std::string finding =
      fmt::format("{} takes {}/s", disk.dir.native(), size_text(disk.bytes_per_second));
  if (rate > 0) finding += fmt::format(", and the cameras send {}/s", size_text(rate));
  std::string fix = fmt::format("put {} on a disk that takes {}/s", disk.key, size_text(rate));
  if (overflows) {
    finding += ", so a long event will be cut short";
    fix += ", or enlarge `ring`, or shorten `max_length`";
  } else if (waiting > 0) {
    finding += ", so events in quick succession can fill the ring";
  }
  return check("disk_speed", level_for(overflows, waiting > 0), finding, fix);
}

Check disk_space(Cameras cameras, const Disk& disk) {
  constexpr int comfortable = 20;
  const double event = total(cameras, &Needs::event);
  const double wanted = std::max(comfortable * event, total(cameras, &Needs::longest_event));
  std::string finding =
      fmt::format("{} has {} free", disk.dir.native(), size_text(disk.free_bytes));
  if (event > 0)
    finding += fmt::format(": {:.0f} events on every camera", std::floor(disk.free_bytes / event));
  return check("disk_space", level_for(disk.free_bytes < event, disk.free_bytes < wanted), finding,
               fmt::format("free {} there, or put {} on a larger disk",
                           size_text(std::max(wanted - disk.free_bytes, 0.0)), disk.key));
}

void check_disk(Cameras cameras, const Disk& disk, std::vector<Check>& checks) {
  if (disk.error.empty()) {
    checks.push_back(disk_speed(cameras, disk));
    checks.push_back(disk_space(cameras, disk));
    return;
  }
  checks.push_back(
      {"disk", Level::failure, fmt::format("cannot write in {}: {}", disk.dir.native(), disk.error),
       fmt::format("set {} to a folder that this user may write in, with free space", disk.key)});
}

}  // namespace

std::vector<Check> examine(Cameras cameras, const Kernel& kernel, std::span<const Disk> disks,
                           const Gpu& gpu) {
  std::vector<Check> checks;
  for (const Needs& camera : cameras)
    if (camera.per_second == 0)
      checks.push_back(
          {"rate", Level::warning,
           fmt::format("what camera {} sends is unknown, so it is not counted", camera.camera),
           "give its fps in the settings, and its frames as in --size 1280x1024 --bits 8"});
  checks.push_back(socket_buffers(cameras, kernel));
  check_networks(cameras, kernel, checks);
  checks.push_back(usb_memory(cameras, kernel));
  check_usb_cameras(cameras, kernel, checks);
  const double rings = total(cameras, &Needs::ring);
  if (rings > 0 && kernel.available_memory)
    checks.push_back(memory(rings, static_cast<double>(*kernel.available_memory)));
  checks.push_back(locked_memory(rings, kernel));
  checks.push_back(graphics_card(cameras, gpu));
  for (const Disk& disk : disks) check_disk(cameras, disk, checks);
  return checks;
}

}  // namespace camtrig::doctor
