#include "processing/host/runner.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "processing/host/catalogue.hpp"
#include "processing/host/comparison.hpp"
#include "processing/host/staging.hpp"
#include "processing/sdk/stopwatch.hpp"

namespace camtrig::stage {
namespace {

std::string name_of(const Request& request) { return request.library.stem(); }
std::string title_of(const Request& request) { return "the stage " + name_of(request); }

/// Absolute, and with a name of its own even if given as "." or "..".
Path main_output(const Request& request) {
  const Path output = absolute(request.output);
  if (is_directory(output)) return canonical(output) / "";
  const Path bare = without_slash(output);
  const Path named = weakly_canonical(bare.parent_path()) / bare.filename();
  return output.has_filename() ? named : named / "";
}

/// With both back ends, where the GPU's result goes.
Path gpu_output(const Path& output) {
  return beside(output, output.has_filename() ? "_gpu" + output.extension().native() : "_gpu/");
}

Json plan_of(const Request& request) {
  const Plugin plugin(request.library, request.settings);
  Json plan = {{"stage", name_of(request)},
               {"settings", Json::object()},
               {"assignments", Json::array()},
               {"reads", Json::array()},
               {"writes", Json::array()}};
  for (const Path& path : request.reads) plan["reads"].push_back(absolute(path).native());
  for (const Json& setting : plugin.settings("value")) {
    const std::string key = setting["key"];
    const Json& value = plan["settings"][key] = setting["value"];
    if (std::ranges::count(request.settings, key, &config::Entry::key) > 0)
      plan["assignments"].push_back(fmt::format("{}={}", key, json_text(value)));
    if (setting["is_path"] && value.is_string() && !value.get<std::string>().empty())
      plan["reads"].push_back(value);
  }
  std::vector<Path> outputs{main_output(request)};
  if (request.backend == "both") outputs.push_back(gpu_output(outputs[0]));
  for (const Path& output : outputs) {
    plan["writes"].push_back(without_slash(output).native());
    for (const Path& other : plugin.check(output)) plan["writes"].push_back(other.native());
  }
  return plan;
}

/// A stage that is ready to run.
struct Choice {
  Plugin plugin;
  const char* backend;
  std::string device;  ///< For people: what was chosen and why.
};

Choice choose_gpu(const Request& request) {
  const Path module = gpu_module(request.library);
  if (!exists(module)) throw Error("{} has no GPU module ({})", title_of(request), module.native());
  const Plugin plugin(module, request.settings);
  return {plugin, "gpu", fmt::format("GPU ({})", plugin.start_gpu())};
}

Choice choose(const Request& request, const std::string& backend, const camtrig_host& host) {
  if (backend == "gpu") {
    try {
      return choose_gpu(request);
    } catch (const Error& error) {
      throw Error("there is no GPU to use: {}; try --backend cpu", error.what());
    }
  }
  const Plugin plugin(request.library, request.settings);
  if (backend == "cpu" || !exists(gpu_module(request.library))) return {plugin, "cpu", "CPU"};
  if (!plugin.gains_from_gpu(host))
    return {plugin, "cpu", "CPU (this input would not gain from a GPU)"};
  try {
    return choose_gpu(request);
  } catch (const Error& error) {
    return {plugin, "cpu", fmt::format("CPU ({})", error.what())};
  }
}

Json run_once(const Request& request, const std::string& backend, const Path& output,
              const Staging& staging, const Watcher& watcher) {
  const auto work = [&](Pulse& pulse) {
    const Path draft = staging.draft_of(output);
    Services services(request.input, draft, staging.scratch(), request.open, pulse);
    const Choice choice = choose(request, backend, services.host());
    choice.plugin.check(draft);
    spdlog::info("{} runs on the {}", name_of(request), choice.device);
    const Stopwatch watch;
    choice.plugin.run(services.host());
    const double seconds = watch.seconds();

    Json result = services.reported();
    for (Json& value : result)
      if (value.is_string()) value = staging.as_published(value);
    result.update({{"backend", choice.backend},
                   {"seconds", seconds},
                   {"output", without_slash(output).native()}});
    return result;
  };
  return in_worker(title_of(request), work, watcher);
}

Json run_both(const Request& request, const Path& output, const Staging& staging) {
  const auto from = [&](double start, double share) {
    return [=, &request](double done) { return request.watcher(start + share * done); };
  };
  // The GPU goes first, since it may be absent.
  const Json gpu = run_once(request, "gpu", gpu_output(output), staging, from(0, 0.5));
  const Json cpu = run_once(request, "cpu", output, staging, from(0.5, 0.5));
  const auto compare = [&](Pulse& /*pulse*/) {
    return compare_outputs(Plugin(request.library, request.settings), staging.draft_of(output),
                           staging.draft_of(gpu_output(output)));
  };
  Json result = {{"backend", "both"}, {"output", cpu["output"]}, {"cpu", cpu}, {"gpu", gpu}};
  if (cpu.contains("preview")) result["preview"] = cpu["preview"];
  result.update(in_worker(title_of(request), compare, from(1, 0)));
  return result;
}

std::vector<Path> paths_in(const Json& list) {
  const std::vector<std::string> names = list;
  return {names.begin(), names.end()};
}

}  // namespace

Json check_request(const Request& request) {
  return in_worker(
      title_of(request), [&](Pulse& /*pulse*/) { return plan_of(request); }, request.watcher);
}

Json run_request(const Request& request) {
  const Json plan = check_request(request);
  for (const Path& path : request.reads)
    if (!exists(path)) throw Error("{} cannot be opened: there is no such file", path.native());
  const Path output = main_output(request);
  const Staging staging(paths_in(plan["writes"]), paths_in(plan["reads"]), request.force);
  Json result = {{"stage", name_of(request)}};
  try {
    result.update(request.backend == "both"
                      ? run_both(request, output, staging)
                      : run_once(request, request.backend, output, staging, request.watcher));
  } catch (const UsageError& error) {
    throw UsageError("{}", staging.as_published(error.what()));
  } catch (const Error& error) {
    throw Error("{}", staging.as_published(error.what()));
  }
  for (const Path& path : staging.publish()) result["outputs"].push_back(path.native());
  return result;
}

}  // namespace camtrig::stage
