#include <fstream>
#include <nlohmann/json.hpp>

#include "capture/source_settings.hpp"
#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"
#include "daemon/cli/progress_bar.hpp"
#include "daemon/signals.hpp"
#include "processing/host/catalogue.hpp"
#include "processing/host/runner.hpp"

namespace camtrig::cli {
namespace {

/// The fraction done, for another program to read. It is replaced whole, a few times a second.
class ProgressFile {
 public:
  explicit ProgressFile(std::optional<std::filesystem::path> path) : path_(std::move(path)) {
    if (!path_ || !exists(*path_)) return;
    if (!is_regular_file(*path_) || file_size(*path_) > text_for(0).size())
      throw UsageError("--progress-file {} would replace another file", path_->native());
  }

  void show(double done, bool last) {
    const auto now = std::chrono::steady_clock::now();
    if (!path_ || (!last && now < due_)) return;
    due_ = now + std::chrono::milliseconds(200);
    const std::string draft = path_->native() + ".partial";
    std::ofstream(draft) << text_for(done);
    std::error_code not_worth_a_run;
    std::filesystem::rename(draft, *path_, not_worth_a_run);
  }

 private:
  static std::string text_for(double done) { return fmt::format("{:.4f}\n", done); }

  std::optional<std::filesystem::path> path_;
  std::chrono::steady_clock::time_point due_;
};

stage::Request request_from(const Arguments& arguments) {
  const SettingsInput& settings = arguments.settings;
  const auto source_of = [](const std::string& input) {
    return SourceSettings{.source = source_for_input(input)};
  };
  const std::optional<std::string> file = source_of(arguments.input).file();
  stage::Request request{
      .library = stage::Catalogue(arguments.plugins).library(arguments.stage),
      .input = file.value_or(arguments.input),
      .open = [=](const std::string& name) { return open_clip(source_of(name), false); },
      .output = *arguments.out,
      .backend = settings.backend.value_or("auto"),
      .force = arguments.force};
  if (file) request.reads.emplace_back(*file);
  if (settings.file) {
    request.reads.push_back(*settings.file);
    request.settings = config::read_toml(*settings.file);
  }
  for (const std::string& assignment : settings.assignments)
    std::ranges::move(config::parse_assignment(assignment), std::back_inserter(request.settings));
  return request;
}

std::string text_of(const Json& value) {
  if (value.is_number_float()) return fmt::format("{:.4g}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : json_text(value);
}

/// With both back ends, their figures stand side by side.
void print_result(const Json& result) {
  if (result.value("backend", "") == "both")
    for (const auto& [key, value] : result["cpu"].items())
      if (value.is_number() || key == "backend")
        fmt::print("{:<24} {:<12} {}\n", key, text_of(value),
                   text_of(result["gpu"].value(key, Json())));
  for (const auto& [key, value] : result.items()) {
    if (value.is_object() || key == "stage" || key == "output" || value == "both") continue;
    const bool is_list = value.is_array() && !value.empty() && value[0].is_string();
    for (const Json& item : is_list ? value : Json::array({value}))
      fmt::print("{:<24} {}\n", key, text_of(item));
  }
}

}  // namespace

void run_stage(const Arguments& arguments) {
  defer_signals();
  stage::Request request = request_from(arguments);
  ProgressBar bar(std::nullopt, !arguments.check_only);
  ProgressFile file(arguments.check_only ? std::nullopt : arguments.progress_file);
  request.watcher = [&](double done) {
    if (done > 0) bar.show_fraction(done, false);
    file.show(done, false);
    return next_request() != Request::stop;
  };
  const Json result = arguments.check_only ? check_request(request) : run_request(request);
  bar.show_fraction(1, true);
  file.show(1, true);
  if (arguments.json) return print_json(result);
  print_result(result);
}

}  // namespace camtrig::cli
