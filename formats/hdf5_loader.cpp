#include <dlfcn.h>

#include "core/error.hpp"
#include "formats/readers.hpp"

namespace camtrig {

/// HDF5 brings dozens of libraries with it, so only a run that needs it loads it.
std::unique_ptr<FrameReader> open_hdf5(const std::filesystem::path& path) {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  void* library = dlopen((prefix / "lib/camtrig/hdf5.reader.so").c_str(), RTLD_NOW);
  void* entry = library ? dlsym(library, "camtrig_new_hdf5_reader") : nullptr;
  if (entry == nullptr)  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps it for each thread
    throw Error("cannot read {}: {}. Install camtrig again", path.native(), dlerror());
  using Entry = FrameReader* (*)(const char*);
  return std::unique_ptr<FrameReader>(reinterpret_cast<Entry>(entry)(path.c_str()));
}

}  // namespace camtrig
