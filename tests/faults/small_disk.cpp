#include "tests/faults/small_disk.hpp"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <fstream>

#include "core/error.hpp"

namespace camtrig::test {
namespace {

void mount_at(const std::filesystem::path& dir, int kilobytes, unsigned long flags) {
  if (mount("small", dir.c_str(), "tmpfs", flags, fmt::format("size={}k", kilobytes).c_str()) != 0)
    throw Error("cannot mount {}: {}", dir.native(), errno_text());
}

}  // namespace

bool SmallDisk::is_possible() {
  static const bool entered = [] {
    const uid_t user = geteuid();
    const gid_t group = getegid();
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
    std::ofstream("/proc/self/uid_map") << fmt::format("0 {} 1", user);
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/gid_map") << fmt::format("0 {} 1", group);
    return mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
  }();
  return entered;
}

SmallDisk::SmallDisk(std::filesystem::path dir, int kilobytes) : dir_(std::move(dir)) {
  if (!is_possible()) throw Error("a disk is mounted only in a private namespace");
  std::filesystem::create_directories(dir_);
  mount_at(dir_, kilobytes, 0);
}

SmallDisk::~SmallDisk() { umount2(dir_.c_str(), MNT_DETACH); }

void SmallDisk::remount(int kilobytes, bool read_only) const {
  mount_at(dir_, kilobytes, MS_REMOUNT | (read_only ? MS_RDONLY : 0));
}

}  // namespace camtrig::test
