#pragma once

#include <filesystem>

#include "core/file.hpp"

namespace camtrig::jobs {

/// A lock that the kernel frees when the last process that has this descriptor is gone.
class LockFile {
 public:
  /// Creates the file if need be.
  explicit LockFile(const std::filesystem::path& path);

  /// False if another holds it.
  bool try_lock() const;
  void unlock() const;
  /// Asks without taking it, so that asking stands in nobody's way.
  bool is_held_by_another() const;

  int descriptor() const { return file_.descriptor(); }

 private:
  File file_;
};

}  // namespace camtrig::jobs
