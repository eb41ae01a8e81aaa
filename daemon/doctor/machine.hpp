#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace camtrig::doctor {

/// What the kernel says in /proc and /sys. What it does not say is left empty.
struct Kernel {
  struct Route {
    std::uint32_t destination = 0;  ///< In network order, as is the mask.
    std::uint32_t mask = 0;
  };
  struct Interface {
    std::string name;
    std::optional<std::int64_t> mtu;
    std::optional<std::int64_t> megabits;
    std::vector<Route> routes;
  };
  struct UsbCamera {
    std::filesystem::path node;  ///< Under /dev.
    std::optional<std::int64_t> megabits;
    bool may_be_opened = false;  ///< By this user.
  };

  std::optional<std::int64_t> socket_buffer_limit;
  std::vector<Interface> interfaces;  ///< Those that have a route.
  std::optional<std::int64_t> usb_megabytes;
  std::vector<UsbCamera> usb_cameras;
  std::optional<std::int64_t> available_memory;
  bool has_swap = false;
  std::optional<std::int64_t> lock_limit;  ///< Empty if unlimited.
};

/// `root` is "/", or a folder that stands for it.
Kernel read_kernel(const std::filesystem::path& root);

struct Disk {
  std::string key;  ///< The setting that names it.
  std::filesystem::path dir;
  double bytes_per_second = 0;
  double free_bytes = 0;
  std::string error;  ///< Why it cannot be written to.
};

/// Writes a temporary file as the recorder would, for about a second, in `dir` or in the nearest
/// folder above it that exists.
Disk try_disk(std::string key, const std::filesystem::path& dir);

struct Gpu {
  std::string name;
  std::string error;  ///< Why there is none.
};

Gpu find_gpu();

}  // namespace camtrig::doctor
