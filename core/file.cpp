#include "core/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "core/error.hpp"

namespace camtrig {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor() < 0) fail(flags & O_CREAT ? "create" : "open");
}

std::size_t File::read_at(std::uint64_t offset, std::span<std::byte> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t got = TEMP_FAILURE_RETRY(
        pread(descriptor(), &into[done], into.size() - done, static_cast<off_t>(offset + done)));
    if (got < 0) fail("read");
    if (got == 0) break;
    done += got;
  }
  return done;
}

void File::write_at(std::uint64_t offset, std::span<const std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t put = TEMP_FAILURE_RETRY(
        pwrite(descriptor(), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)));
    if (put < 0) fail("write");
    done += put;
  }
}

void File::resize(std::uint64_t bytes) const {
  if (ftruncate(descriptor(), static_cast<off_t>(bytes)) != 0) fail("resize");
}

void File::sync() const {
  if (fsync(descriptor()) != 0) fail("sync");
}

std::uint64_t File::size() const {
  struct stat facts{};
  if (fstat(descriptor(), &facts) != 0) fail("examine");
  return facts.st_size;
}

void File::fail(const char* action) const {
  throw Error("cannot {} {}: {}", action, path_.native(), errno_text());
}

}  // namespace camtrig
