#include "processing/jobs/lock_file.hpp"

#include <fcntl.h>

#include <cerrno>

#include "core/error.hpp"

namespace camtrig::jobs {
namespace {

/// Returns the type that the call leaves in its request.
int request(const File& file, int command, short type) {
  struct flock lock{.l_type = type, .l_whence = SEEK_SET};
  if (fcntl(file.descriptor(), command, &lock) == 0) return lock.l_type;
  if (errno == EAGAIN) return F_UNLCK;
  throw Error("cannot lock {}: {}; jobs.dir must be on a file system with locks",
              file.path().native(), errno_text());
}

}  // namespace

LockFile::LockFile(const std::filesystem::path& path) : file_(path, O_RDWR | O_CREAT) {}

bool LockFile::try_lock() const { return request(file_, F_OFD_SETLK, F_WRLCK) == F_WRLCK; }

void LockFile::unlock() const { request(file_, F_OFD_SETLK, F_UNLCK); }

bool LockFile::is_held_by_another() const {
  return request(file_, F_OFD_GETLK, F_WRLCK) != F_UNLCK;
}

}  // namespace camtrig::jobs
