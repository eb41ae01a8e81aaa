#include "daemon/cli/command_line.hpp"

namespace camtrig::cli {
namespace {

/// Returns the option for the file.
CLI::Option* add_settings(CLI::App* command, SettingsInput& settings) {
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

void add_plugins(CLI::App* command, Arguments& arguments) {
  command->add_option("--plugins", arguments.plugins, "A folder with more stages")
      ->type_name("DIR")
      ->allow_extra_args(false)
      ->check(named);
}

}  // namespace

void CommandLine::add_stage_request(CLI::App* command) {
  SettingsInput& settings = arguments.settings;
  command->add_option("STAGE", arguments.stage, "The stage's name")->required();
  command->add_option("INPUT", arguments.input, "The file or folder to process")
      ->required()
      ->check(named);
  command->add_option("--out", arguments.out, "The file or folder to write")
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
  command->add_flag("--force", arguments.force, "Replace an output that exists");
}

void add_local_commands(CommandLine& line) {
  Arguments& arguments = line.arguments;
  constexpr auto input_help = "A .cine, TIFF stack, folder of images, video, or sim:NAME";

  auto* command =
      line.add("demo", demo, "Record events from a simulated rig; in a terminal, serve its page",
               "camtrig demo --set source=sim:speck+flicker");
  add_settings(command, arguments.settings);

  command = line.add("serve", serve,
                     "Watch cameras and record events, until SIGTERM; SIGHUP reloads CONFIG",
                     "camtrig serve --set source=file:clip.cine --set pre=0.5s");
  command->add_option("CONFIG", arguments.settings.file, "A TOML file of settings")
      ->check(named)
      ->excludes(add_settings(command, arguments.settings));

  command->add_flag("--journal", arguments.journal, "Log to systemd's journal");

  command = line.add("credentials", credentials,
                     "Make the certificate and tokens that let other machines in",
                     "camtrig credentials /etc/camtrig/credentials --host rig.example.org");
  command->add_option("DIR", arguments.input, "The folder to make")->required()->check(named);
  command
      ->add_option("--host", arguments.words,
                   "A name or address by which clients reach this machine, besides those it knows")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->check(named);

  command = line.add("scan", scan, "Run the rules over a file or folder and list its events",
                     "camtrig scan clip.avi --out events --set rule.motion.region=[0,0,96,136]");
  command->add_option("INPUT", arguments.input, input_help)->required()->check(named);
  command->add_option("--out", arguments.out, "Save each event in this folder")
      ->type_name("DIR")
      ->check(named);
  command
      ->add_option("--csv", arguments.csv,
                   "Write each frame's scores, verdicts and readings; may be /dev/stdout")
      ->type_name("FILE")
      ->check(named);
  command
      ->add_option("--profiles", arguments.profiles,
                   "Write where each profile crosses a laser line; may be /dev/stdout")
      ->type_name("FILE")
      ->check(named);
  add_settings(command, arguments.settings);

  command = line.add("histogram", histogram, "Print each frame's histogram",
                     "camtrig histogram clip.cine --bins 64 --json");
  command->add_option("INPUT", arguments.input, input_help)->required()->check(named);
  command->add_option("--bins", arguments.bins, "Equal bins over 0 to 2^bits")
      ->capture_default_str();
  add_settings(command, arguments.settings);

  command = line.add("info", info, "Describe a clip, and check a recording against its sidecar",
                     "camtrig info clip.cine");
  command->add_option("INPUT", arguments.input, input_help)->required()->check(named);

  command =
      line.add("cameras", cameras, "List GigE Vision and USB3 Vision cameras, or one's features",
               "camtrig cameras 192.0.2.10");
  command->add_option("CAMERA", arguments.input, "An address, an id or a serial number")
      ->check(named);

  command = line.add("doctor", doctor, "Check this machine for what makes rigs lose frames",
                     "camtrig doctor rig.toml --size 1280x1024");
  command->add_option("CONFIG", arguments.settings.file, "A TOML file of settings")
      ->check(named)
      ->excludes(add_settings(command, arguments.settings));
  command->add_option("--size", arguments.camera_size, "Of a real camera's frame")
      ->type_name("WxH");
  command->add_option("--bits", arguments.bits, "Of its pixels")
      ->check(CLI::Range(8, 16))
      ->capture_default_str();

  line.add("settings", settings_reference, "List every setting", "camtrig settings");

  command = line.add("run", run_stage, "Run one processing stage; `camtrig stages` lists them",
                     "camtrig run image clip.cine --out edges.tif --set ops=[median:3,sobel]");
  line.add_stage_request(command);
  add_plugins(command, arguments);
  command->add_flag("--check", arguments.check_only,
                    "Only check the settings, and list what a run would read and write");
  command
      ->add_option("--progress-file", arguments.progress_file,
                   "Keep the fraction done in this file")
      ->type_name("FILE")
      ->check(named);

  command = line.add("stages", stages, "List the processing stages with their settings",
                     "camtrig stages defectogram");
  command->add_option("STAGE", arguments.stage, "Only this one");
  add_plugins(command, arguments);

  command = line.add(
      "completion",
      [&line](const Arguments& given) {
        fmt::print("{}", completion_script(line.app, given.input));
      },
      "Print a script that completes commands, options and keys",
      "source <(camtrig completion bash)");
  command->add_option("SHELL", arguments.input, "Whom the script is for")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh"}));

  command = line.add("bench", benchmark, "Measure what this machine sustains",
                     "camtrig bench trigger --size 256x256");
  command->add_option("NAME", arguments.benchmark, "The benchmark")
      ->check(CLI::IsMember({"trigger", "output"}));
  command->add_option("--size", arguments.size, "Of a frame")
      ->type_name("WxH")
      ->capture_default_str();
  command->add_option("--bits", arguments.bits, "Of a pixel")
      ->check(CLI::Range(8, 16))
      ->capture_default_str();
  command->add_flag("--packed", arguments.packed, "Pack pixels of 10 or 12 bits, as in Mono12p");
  command->add_option("--cameras", arguments.cameras, "How many run at once")
      ->check(CLI::Range(1, 16))
      ->capture_default_str();
  add_settings(command, arguments.settings);
}

}  // namespace camtrig::cli
