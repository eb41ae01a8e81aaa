#include "processing/host/catalogue.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "processing/host/plugin.hpp"
#include "processing/host/worker.hpp"
#include "processing/sdk/stopwatch.hpp"

namespace camtrig::stage {

namespace fs = std::filesystem;

Catalogue::Catalogue(std::vector<Path> folders) {
  const Path own = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/camtrig";
  if (is_directory(own)) folders.push_back(own);
  for (const Path& folder : folders) {
    std::error_code failure;
    for (const Path& file : fs::directory_iterator(absolute(folder), failure))
      if (file.extension() == ".so" && !file.stem().has_extension())
        libraries_.emplace(file.stem(), file);
    if (failure)
      throw UsageError("cannot list the stages in {}: {}", folder.native(), failure.message());
  }
}

std::vector<std::string> Catalogue::names() const {
  std::vector<std::string> names;
  names.reserve(libraries_.size());
  for (const auto& [name, library] : libraries_) names.push_back(name);
  return names;
}

const Path& Catalogue::library(const std::string& name) const {
  const auto found = libraries_.find(name);
  if (found == libraries_.end())
    throw UsageError("there is no stage {:.200}; there are: {} (--plugins DIR adds your own)", name,
                     fmt::join(names(), ", "));
  return found->second;
}

Json Catalogue::describe(const std::string& name) const {
  const Path& path = library(name);
  Json stage = {{"name", name},
                {"library", path.native()},
                {"gpu", exists(gpu_module(path))},
                {"summary", ""},
                {"settings", Json::array()}};
  const auto load = [&](Pulse& /*pulse*/) -> Json {
    const Plugin plugin(path);
    return {{"summary", plugin.summary()}, {"settings", plugin.settings("default")}};
  };
  const Stopwatch watch;
  const auto in_time = [&](double /*done*/) { return watch.seconds() < 10; };
  try {
    stage.update(in_worker(path, load, in_time));
  } catch (const Error& error) {
    stage["error"] = in_time(0) ? error.what() : path.native() + " hangs when it is loaded";
  }
  return stage;
}

Path gpu_module(const Path& library) { return Path(library).replace_extension(".gpu.so"); }

}  // namespace camtrig::stage
