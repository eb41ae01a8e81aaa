#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>

#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"

namespace camtrig::cli {
namespace {

constexpr int failed = 1;
constexpr int wrong_usage = 2;

using Command = void (*)(const Arguments&);

/// An unset shell variable must not read as an option that was left out.
std::string named(const std::string& path) { return path.empty() ? "the name is empty" : ""; }

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "camtrig " CAMTRIG_VERSION);
    app_.footer("Start with `camtrig demo`. `camtrig COMMAND --help` describes a command.");
    constexpr auto input_help = "A .cine, TIFF stack, folder of images, video, or sim:NAME";

    auto* command =
        add("demo", demo, "Run on a simulated rig, record three events and say where they are",
            "camtrig demo --set source=sim:speck+flicker");
    add_settings(command);

    command =
        add("serve", serve, "Watch cameras and record events, until SIGTERM; SIGHUP reloads CONFIG",
            "camtrig serve --set source=file:clip.cine --set pre=0.5s");
    command->add_option("CONFIG", arguments_.settings.file, "A TOML file of settings")
        ->check(named)
        ->excludes(add_settings(command));

    command = add("scan", scan, "Run the rules over a file or folder and list its events",
                  "camtrig scan clip.avi --out events --set rule.motion.region=[0,0,96,136]");
    command->add_option("INPUT", arguments_.input, input_help)->required()->check(named);
    command->add_option("--out", arguments_.out, "Save each event in this folder")
        ->type_name("DIR")
        ->check(named);
    command
        ->add_option("--csv", arguments_.csv,
                     "Write each frame's scores, verdicts and readings; may be /dev/stdout")
        ->type_name("FILE")
        ->check(named);
    command
        ->add_option("--profiles", arguments_.profiles,
                     "Write where each profile crosses a laser line; may be /dev/stdout")
        ->type_name("FILE")
        ->check(named);
    add_settings(command);

    command = add("histogram", histogram, "Print each frame's histogram",
                  "camtrig histogram clip.cine --bins 64 --json");
    command->add_option("INPUT", arguments_.input, input_help)->required()->check(named);
    command->add_option("--bins", arguments_.bins, "Equal bins over 0 to 2^bits")
        ->capture_default_str();
    add_settings(command);

    command = add("info", info, "Describe a clip, and check a recording against its sidecar",
                  "camtrig info clip.cine");
    command->add_option("INPUT", arguments_.input, input_help)->required()->check(named);

    command = add("cameras", cameras, "List GigE Vision and USB3 Vision cameras, or one's features",
                  "camtrig cameras 192.0.2.10");
    command->add_option("CAMERA", arguments_.input, "An address, an id or a serial number")
        ->check(named);

    command = add("doctor", doctor, "Check this machine for what makes rigs lose frames",
                  "camtrig doctor rig.toml --size 1280x1024");
    command->add_option("CONFIG", arguments_.settings.file, "A TOML file of settings")
        ->check(named)
        ->excludes(add_settings(command));
    command->add_option("--size", arguments_.camera_size, "Of a real camera's frame")
        ->type_name("WxH");
    command->add_option("--bits", arguments_.bits, "Of its pixels")
        ->check(CLI::Range(8, 16))
        ->capture_default_str();

    add("settings", settings_reference, "List every setting", "camtrig settings");

    command = add("run", run_stage, "Run one processing stage; `camtrig stages` lists them",
                  "camtrig run image clip.cine --out edges.tif --set ops=[median:3,sobel]");
    add_stage_request(command);
    add_plugins(command);
    command->add_flag("--check", arguments_.check_only,
                      "Only check the settings, and list what a run would read and write");
    command
        ->add_option("--progress-file", arguments_.progress_file,
                     "Keep the fraction done in this file")
        ->type_name("FILE")
        ->check(named);

    command = add("stages", stages, "List the processing stages with their settings",
                  "camtrig stages defectogram");
    command->add_option("STAGE", arguments_.stage, "Only this one");
    add_plugins(command);

    command = add("bench", benchmark, "Measure what this machine sustains",
                  "camtrig bench trigger --size 256x256");
    command->add_option("NAME", arguments_.benchmark, "The benchmark")
        ->check(CLI::IsMember({"trigger", "output"}));
    command->add_option("--size", arguments_.size, "Of a frame")
        ->type_name("WxH")
        ->capture_default_str();
    command->add_option("--bits", arguments_.bits, "Of a pixel")
        ->check(CLI::Range(8, 16))
        ->capture_default_str();
    add_settings(command);
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::RequiredError& error) {
      if (!app_.get_subcommands().empty()) return refuse(error);
      if (argc > 1) fmt::print(stderr, "camtrig: there is no command {}\n\n", argv[1]);
      fmt::print(stderr, "{}", app_.help());
      return wrong_usage;
    } catch (const CLI::ParseError& error) {
      return refuse(error);
    }
    chosen_(arguments_);
    flush_output();
    return 0;
  }

 private:
  CLI::App* add(const char* name, Command command, const char* summary,
                const std::string& example) {
    CLI::App* parser = app_.add_subcommand(name, summary)->footer("Example: " + example);
    parser->add_flag("--json", arguments_.json, "Print one JSON value");
    return parser->callback([this, command] { chosen_ = command; });
  }

  /// Returns the option for the file.
  CLI::Option* add_settings(CLI::App* command) {
    SettingsInput& settings = arguments_.settings;
    command
        ->add_option("--set", settings.assignments,
                     "A setting, which wins over the file's; see `camtrig settings`")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command->add_option("--backend", settings.backend, "What analyses the frames")
        ->check(CLI::IsMember({"auto", "cpu", "gpu"}));
    command->add_option("--camera", settings.camera, "Use only this camera of the settings")
        ->type_name("NAME");
    return command->add_option("--config", settings.file, "A TOML file of settings")
        ->type_name("FILE")
        ->check(named);
  }

  void add_stage_request(CLI::App* command) {
    SettingsInput& settings = arguments_.settings;
    command->add_option("STAGE", arguments_.stage, "The stage's name")->required();
    command->add_option("INPUT", arguments_.input, "The file or folder to process")
        ->required()
        ->check(named);
    command->add_option("--out", arguments_.out, "The file or folder to write")
        ->type_name("PATH")
        ->required()
        ->check(named);
    command->add_option("--config", settings.file, "A TOML file of the stage's settings")
        ->type_name("FILE")
        ->check(named);
    command->add_option("--set", settings.assignments, "A setting, which wins over the file's")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command->add_option("--backend", settings.backend, "`both` saves and compares two results")
        ->check(CLI::IsMember({"auto", "cpu", "gpu", "both"}));
    command->add_flag("--force", arguments_.force, "Replace an output that exists");
  }

  void add_plugins(CLI::App* command) {
    command->add_option("--plugins", arguments_.plugins, "A folder with more stages")
        ->type_name("DIR")
        ->allow_extra_args(false)
        ->check(named);
  }

  int refuse(const CLI::Error& error) const { return app_.exit(error) == 0 ? 0 : wrong_usage; }

  CLI::App app_{"Watches a high-speed camera, and saves the frames from before and after an event.",
                "camtrig"};
  Arguments arguments_;
  Command chosen_ = nullptr;
};

/// Each open recording has its files open, and a storm of events overlaps hundreds.
void allow_many_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

int complain(const std::exception& error, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "camtrig: %s\n", error.what());
  return status;
}

}  // namespace
}  // namespace camtrig::cli

int main(int argc, char** argv) {
  using namespace camtrig;
  try {
    spdlog::set_default_logger(spdlog::stderr_color_mt("camtrig"));
    spdlog::set_pattern("%Y-%m-%d %T.%e %^%l%$: %v");
    cli::allow_many_files();
    return cli::CommandLine().run(argc, argv);
  } catch (const UsageError& error) {
    return cli::complain(error, cli::wrong_usage);
  } catch (const std::exception& error) {
    return cli::complain(error, cli::failed);
  }
}
