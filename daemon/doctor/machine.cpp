#include "daemon/doctor/machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>
#include <sstream>

#include "core/error.hpp"
#include "formats/direct_stream.hpp"
#include "gpu/gpu_analyser.hpp"

namespace camtrig::doctor {
namespace {

namespace fs = std::filesystem;

/// The number after `label`, on the first line that starts with it.
std::optional<std::int64_t> number_in(const fs::path& path, const std::string& label = "",
                                      std::ios_base& (*base)(std::ios_base&) = std::dec) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::int64_t number = 0;
    if (line.starts_with(label) && std::istringstream(line.substr(label.size())) >> base >> number)
      return number;
  }
  return std::nullopt;
}

std::vector<Kernel::Interface> read_interfaces(const fs::path& root) {
  std::vector<Kernel::Interface> interfaces;
  std::ifstream table(root / "proc/net/route");
  for (std::string line; std::getline(table, line);) {
    std::istringstream row(line);
    std::string name;
    std::string other;
    Kernel::Route route;
    row >> name >> std::hex >> route.destination;
    for (int column = 0; column < 5; ++column) row >> other;
    if (!(row >> route.mask)) continue;
    auto known = std::ranges::find(interfaces, name, &Kernel::Interface::name);
    const fs::path folder = root / "sys/class/net" / name;
    if (known == interfaces.end())
      known =
          interfaces.insert(known, {name, number_in(folder / "mtu"), number_in(folder / "speed")});
    known->routes.push_back(route);
  }
  return interfaces;
}

std::vector<Kernel::UsbCamera> read_usb_cameras(const fs::path& root) {
  std::vector<Kernel::UsbCamera> cameras;
  std::error_code no_usb;
  for (const fs::path& interface : fs::directory_iterator(root / "sys/bus/usb/devices", no_usb)) {
    const auto code = [&](const char* name) { return number_in(interface / name, "", std::hex); };
    // USB3 Vision's control interface, which is named DEVICE:NUMBER.
    if (code("bInterfaceClass") != 0xef || code("bInterfaceSubClass") != 5 ||
        code("bInterfaceProtocol") != 0)
      continue;
    const fs::path device = interface.native().substr(0, interface.native().rfind(':'));
    const fs::path node =
        root / fmt::format("dev/bus/usb/{:03}/{:03}", number_in(device / "busnum").value_or(0),
                           number_in(device / "devnum").value_or(0));
    cameras.push_back({node, number_in(device / "speed"), access(node.c_str(), R_OK | W_OK) == 0});
  }
  return cameras;
}

double write_speed(const fs::path& dir, double most_bytes) {
  using Clock = std::chrono::steady_clock;
  std::string name = dir / ".camtrig-doctor-XXXXXX";
  const Descriptor file(mkstemp(name.data()));
  if (file.get() < 0) throw Error("{}", errno_text());
  // Nameless from here on, so that nothing is left behind however this ends.
  fs::remove(name);
  WriteBuffers buffers;
  DirectStream stream(fmt::format("/proc/self/fd/{}", file.get()), 0);
  // Noise, which no file system can compress.
  std::vector<std::uint64_t> noise(1 << 17);
  std::ranges::generate(noise, std::mt19937_64(std::random_device{}()));
  const auto block = std::as_bytes(std::span(noise));

  const auto start = Clock::now();
  double written = 0;
  do {
    stream.write(block, buffers);
    written += block.size();
  } while (written < most_bytes && Clock::now() - start < std::chrono::seconds(1));
  stream.release(buffers);
  stream.finish();
  if (fdatasync(file.get()) != 0) throw Error("{}", errno_text());
  return written / std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace

Kernel read_kernel(const fs::path& root) {
  Kernel kernel{.socket_buffer_limit = number_in(root / "proc/sys/net/core/rmem_max"),
                .interfaces = read_interfaces(root),
                .usb_megabytes = number_in(root / "sys/module/usbcore/parameters/usbfs_memory_mb"),
                .usb_cameras = read_usb_cameras(root),
                .has_swap = number_in(root / "proc/meminfo", "SwapTotal:") > 0,
                .lock_limit = number_in(root / "proc/self/limits", "Max locked memory")};
  if (const auto kilobytes = number_in(root / "proc/meminfo", "MemAvailable:"))
    kernel.available_memory = *kilobytes * 1024;
  return kernel;
}

Disk try_disk(std::string key, const fs::path& dir) {
  Disk disk{std::move(key), fs::absolute(dir)};
  try {
    fs::path existing = disk.dir;
    while (!fs::exists(existing)) existing = existing.parent_path();
    disk.free_bytes = static_cast<double>(fs::space(existing).available);
    disk.bytes_per_second = write_speed(existing, std::min(512e6, disk.free_bytes / 10));
  } catch (const std::exception& error) {
    disk.error = error.what();
  }
  return disk;
}

Gpu find_gpu() {
  try {
    return {gpu::card_name()};
  } catch (const Error& error) {
    return {.error = error.what()};
  }
}

}  // namespace camtrig::doctor
