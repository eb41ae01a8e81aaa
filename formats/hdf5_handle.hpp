#pragma once

#include <hdf5.h>

#include <utility>

namespace camtrig::hdf5 {

/// Of the layout that docs/export.md gives.
constexpr int format_version = 1;

/// A reference to any of HDF5's objects. It is negative if the call that gave it failed.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { close(); }

  operator hid_t() const { return id_; }
  /// Negative if what was still to be written cannot be.
  int close() { return id_ < 0 ? 0 : H5Idec_ref(std::exchange(id_, H5I_INVALID_HID)); }

 private:
  hid_t id_;
};

/// Comes before a thread's other calls, or HDF5 prints its errors.
inline void prepare_thread() {
  // HDF5's own clean-up at exit crashes on a file that could not be closed.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

/// How to open a file. Clusters' file systems often refuse locks, and HDF5 would then fail.
inline hid_t without_locks() {
  prepare_thread();
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(access, false, true);
  return access;
}

}  // namespace camtrig::hdf5
