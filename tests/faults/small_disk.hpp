#pragma once

#include <filesystem>

namespace camtrig::test {

/// A real file system in memory, seen only by this program and its children.
class SmallDisk {
 public:
  /// Moves the program into a mount namespace of its own. False where it cannot have one, as in
  /// most containers. No other thread may be running.
  static bool is_possible();

  /// Creates `dir`, and mounts it there.
  SmallDisk(std::filesystem::path dir, int kilobytes);
  SmallDisk(const SmallDisk&) = delete;
  SmallDisk& operator=(const SmallDisk&) = delete;
  ~SmallDisk();

  void remount(int kilobytes, bool read_only = false) const;

 private:
  std::filesystem::path dir_;
};

}  // namespace camtrig::test
