#include "config/value_json.hpp"
#include "processing/sdk/c_errors.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::stage {
namespace {

// Each library has its own copy of this file, and one stage.
Stage* exposed = nullptr;
config::Schema schema;

const camtrig_setting* setting(std::size_t index) {
  static std::string value;
  static camtrig_setting described;
  if (index >= schema.size()) return nullptr;
  const config::Field& field = schema[index];
  value = config::to_text(field.value());
  described = {field.key.c_str(), field.accepts.c_str(), field.help.c_str(), value.c_str(),
               field.accepts == config::path().accepts};
  return &described;
}

int set(std::size_t index, const char* value, const char* base) {
  bool accepted = false;
  error_from([&] {
    config::Entry entry = config::parse_assignment(fmt::format("key={}", value)).at(0);
    entry.base = base;
    accepted = schema.at(index).assign(entry);
  });
  return accepted;
}

const camtrig_error* check(const char* output, const char* const** others) {
  static std::vector<Path> paths;
  static std::vector<const char*> names;
  return error_from([&] {
    paths = exposed->check(output);
    names.clear();
    for (const Path& path : paths) names.push_back(path.c_str());
    names.push_back(nullptr);
    *others = names.data();
  });
}

const camtrig_error* gains_from_gpu(const camtrig_host* host, int* gains) {
  return error_from([&] { *gains = exposed->gains_from_gpu(Run(*host)); });
}

const camtrig_error* start_gpu(const char** name) {
  static std::string card;
  return error_from([&] { *name = (card = exposed->start_gpu()).c_str(); });
}

const camtrig_error* run(const camtrig_host* host) {
  return error_from([&] { exposed->run(Run(*host)); });
}

const camtrig_error* compare(const char* cpu, const char* gpu, double* difference) {
  return error_from([&] { *difference = exposed->compare(cpu, gpu).value_or(*difference); });
}

}  // namespace

const camtrig_stage* expose(const char* summary, Stage& stage) {
  static const camtrig_stage calls{CAMTRIG_STAGE_VERSION, summary,   setting, set,    check,
                                   gains_from_gpu,        start_gpu, run,     compare};
  exposed = &stage;
  schema.clear();
  stage.declare(config::Section(schema));
  return &calls;
}

}  // namespace camtrig::stage
