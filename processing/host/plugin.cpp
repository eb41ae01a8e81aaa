#include "processing/host/plugin.hpp"

#include <dlfcn.h>

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include "processing/sdk/c_errors.hpp"

namespace camtrig::stage {
namespace {

const camtrig_stage* load(const Path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
  if (handle == nullptr) throw Error("{} cannot be loaded: {}", library.native(), dlerror());
  const auto entry =
      reinterpret_cast<decltype(&camtrig_stage_entry)>(dlsym(handle, "camtrig_stage_entry"));
  const camtrig_stage* calls = entry != nullptr ? entry() : nullptr;
  if (calls == nullptr)
    throw Error("{} is not a camtrig stage: it has no camtrig_stage_entry", library.native());
  if (calls->version != CAMTRIG_STAGE_VERSION)
    throw Error(
        "{} is built for version {} of the stage interface, and this camtrig has version {}: build "
        "it again against this camtrig",
        library.native(), calls->version, CAMTRIG_STAGE_VERSION);
  if (calls->run == nullptr || (calls->setting != nullptr && calls->set == nullptr))
    throw Error("{} is not a whole stage: it lacks `run` or `set`", library.native());
  return calls;
}

}  // namespace

Plugin::Plugin(const Path& library, const config::Entries& settings) : calls_(load(library)) {
  assign(settings, library.stem());
}

const camtrig_setting* Plugin::setting(std::size_t index) const {
  return calls_->setting != nullptr ? calls_->setting(index) : nullptr;
}

void Plugin::assign(const config::Entries& entries, const std::string& stage) const {
  config::Schema schema;
  for (std::size_t i = 0; const camtrig_setting* each = setting(i); ++i)
    schema.push_back({each->key, each->accepts, each->help, [this, i](const config::Entry& entry) {
                        const std::string text = entry.typed.value_or(config::to_text(entry.value));
                        const Path base = std::filesystem::current_path() / entry.base;
                        return calls_->set(i, text.c_str(), base.c_str()) != 0;
                      }});
  if (schema.empty() && !entries.empty())
    throw UsageError("{}: the stage {} has no settings", entries[0].origin, stage);
  try {
    config::assign(schema, entries);
  } catch (const UsageError& error) {
    throw UsageError("{}", boost::replace_last_copy(std::string(error.what()), "`camtrig settings`",
                                                    fmt::format("`camtrig stages {}`", stage)));
  }
}

Json Plugin::settings(const char* value_name) const {
  Json list = Json::array();
  for (std::size_t i = 0; const camtrig_setting* each = setting(i); ++i) {
    list.push_back({{"key", each->key},
                    {value_name, Json::parse(each->value)},
                    {"accepts", each->accepts},
                    {"help", each->help},
                    {"is_path", each->is_path != 0}});
  }
  return list;
}

std::vector<Path> Plugin::check(const Path& output) const {
  const char* const* names = nullptr;
  if (calls_->check != nullptr) throw_if(calls_->check(output.c_str(), &names));
  std::vector<Path> others;
  while (names != nullptr && *names != nullptr) others.emplace_back(*names++);
  return others;
}

bool Plugin::gains_from_gpu(const camtrig_host& host) const {
  int gains = 1;
  if (calls_->gains_from_gpu != nullptr) throw_if(calls_->gains_from_gpu(&host, &gains));
  return gains != 0;
}

std::string Plugin::start_gpu() const {
  const char* name = "GPU";
  if (calls_->start_gpu != nullptr) throw_if(calls_->start_gpu(&name));
  return name;
}

void Plugin::run(const camtrig_host& host) const { throw_if(calls_->run(&host)); }

std::optional<double> Plugin::compare(const Path& cpu, const Path& gpu) const {
  double difference = -1;
  if (calls_->compare != nullptr) throw_if(calls_->compare(cpu.c_str(), gpu.c_str(), &difference));
  return difference < 0 ? std::nullopt : std::optional(difference);
}

}  // namespace camtrig::stage
