// Preloaded into the program under test, to do what no real file system does on request.
//
// Files in a directory fail while it holds a marker of one of these names:
//
//   dead       reads, writes and syncs fail
//   no_sync    syncs fail
//   stalled    writes wait
//
// With KILL_AT_CALL=N, the program is killed before its Nth write, sync, rename or removal.

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

bool is_marked(int descriptor, const char* marker) {
  std::error_code error;
  const auto file =
      std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), error);
  return !error && std::filesystem::exists(file.parent_path() / marker, error);
}

void count_call() {
  static const char* const fatal = std::getenv("KILL_AT_CALL");  // NOLINT(concurrency-mt-unsafe)
  static std::atomic<int> calls = 0;
  if (fatal != nullptr && ++calls == std::stoi(fatal)) kill(getpid(), SIGKILL);
}

int fail() {
  errno = EIO;
  return -1;
}

template <class Result, class... Args>
Result call_real(const char* name, Args... args) {
  return reinterpret_cast<Result (*)(Args...)>(dlsym(RTLD_NEXT, name))(args...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
extern "C" {

ssize_t pread(int descriptor, void* bytes, size_t count, off_t offset) {
  if (is_marked(descriptor, "dead")) return fail();
  return call_real<ssize_t>("pread", descriptor, bytes, count, offset);
}

ssize_t pwrite(int descriptor, const void* bytes, size_t count, off_t offset) {
  count_call();
  while (is_marked(descriptor, "stalled")) usleep(5000);
  if (is_marked(descriptor, "dead")) return fail();
  return call_real<ssize_t>("pwrite", descriptor, bytes, count, offset);
}

int fsync(int descriptor) {
  count_call();
  if (is_marked(descriptor, "dead") || is_marked(descriptor, "no_sync")) return fail();
  return call_real<int>("fsync", descriptor);
}

int renameat2(int from_dir, const char* from, int to_dir, const char* to, unsigned flags) noexcept {
  count_call();
  return call_real<int>("renameat2", from_dir, from, to_dir, to, flags);
}

int unlink(const char* path) noexcept {
  count_call();
  return call_real<int>("unlink", path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
