#include "daemon/cli/command_line.hpp"
#include "daemon/client/commands.hpp"

namespace camtrig::cli {
namespace {

void add_last(CLI::App* command, Arguments& arguments) {
  command->add_option("--last", arguments.last, "Only the newest N")
      ->type_name("N")
      ->check(CLI::Range(1, 10'000).description(""));
}

void add_watching(CommandLine& line) {
  Arguments& arguments = line.arguments;
  line.add_client("status", status, "Show each camera's state, counts and alarms",
                  "camtrig status --check")
      ->add_flag("--check", arguments.check_only, "Fail if there is any alarm");

  auto* command =
      line.add_client("alarms", alarms, "List past alarms, and when a camera could not trigger",
                      "camtrig alarms --since 2027-01-02T18 --acknowledge");
  command->add_option("--since", arguments.since, "A time in UTC, or the start of one")
      ->type_name("YYYY-MM-DDThh:mm")
      ->check([](const std::string& time) -> std::string {
        constexpr std::string_view shape = "0000-00-00T00:00:00.000000000Z";
        const auto fits = [](char given, char wanted) {
          return wanted == '0' ? std::isdigit(static_cast<unsigned char>(given)) != 0
                               : given == wanted;
        };
        return time.size() >= 4 && std::ranges::equal(time, shape.substr(0, time.size()), fits)
                   ? ""
                   : "write it as 2027-01-02T18:30";
      });
  add_last(command, arguments);
  command->add_flag("--acknowledge", arguments.acknowledge,
                    "Then clear the alarms about frames and events lost so far");

  command = line.add_client("watch", watch, "Print events and alarms as they happen",
                            "camtrig watch --readings --interval 0.5");
  command->add_flag("--readings", arguments.readings, "Also each score's and reading's range");
  command->add_flag("--histograms", arguments.histograms, "Also the newest frame's histogram");
  command->add_option("--interval", arguments.interval, "Between those")
      ->type_name("SECONDS")
      ->capture_default_str();
}

void add_tuning(CommandLine& line) {
  Arguments& arguments = line.arguments;
  auto* command = line.add_client("get", get, "Show settings, and where each came from",
                                  "camtrig get rule.motion");
  command->add_option("KEY", arguments.input, "A key or a table; default: all")->check(named);
  command->add_flag("--origins", arguments.origins, "With --json, give each as value and origin");

  command = line.add_client(
      "set", set, "Change settings together, while the cameras run",
      "camtrig set rule.spark.kind=brightness rule.spark.above=200 --remove rule.motion");
  command->add_option("KEY=VALUE", arguments.words, "A key under a new rule's name adds the rule");
  command
      ->add_option("--remove", arguments.removals,
                   "First take away a rule, or what the file gives a key")
      ->type_name("KEY")
      ->allow_extra_args(false);

  line.add_client("unset", unset, "Take keys back to the file's values",
                  "camtrig unset rule.spark pre")
      ->add_option("KEY", arguments.words, "A key or a table")
      ->required();
  line.add_client("arm", arm, "Let rules make events, each with its max_events anew",
                  "camtrig arm");
  line.add_client("disarm", disarm, "Keep rules from making events",
                  "camtrig disarm --camera side");
  line.add_client("relearn", relearn, "Learn the backgrounds anew; the old stand meanwhile",
                  "camtrig relearn");
}

void add_recording(CommandLine& line) {
  Arguments& arguments = line.arguments;
  auto* command =
      line.add_client("trigger", trigger, "Make an event now, or at a moment still in the ring",
                      "camtrig trigger --ago 0.2s");
  auto* ago = command->add_option("--ago", arguments.ago, "So long ago; see the setting `lag`")
                  ->type_name("TIME");
  auto* frame = command->add_option("--frame", arguments.frame, "At this past frame")
                    ->type_name("N")
                    ->excludes(ago);
  command
      ->add_option("--at", arguments.unix_seconds, "At this past time, as `date +%s.%N` gives it")
      ->type_name("SECONDS")
      ->excludes(ago, frame);

  line.add_client("record", record, "Save the next frames, and print the recording's path",
                  "camtrig record --frames 225")
      ->add_option("--frames", arguments.frames, "How many")
      ->type_name("N")
      ->required();

  add_last(
      line.add_client("events", events, "List events, oldest first", "camtrig events --last 10"),
      arguments);

  command = line.add_client("download", download, "Fetch a recording and its sidecar",
                            "camtrig download NAME.cine --out copies");
  command->add_option("NAME", arguments.input, "As `camtrig events` lists it")
      ->required()
      ->check(named);
  command->add_option("--out", arguments.out, "Where to; default: here")
      ->type_name("DIR")
      ->check(named);

  line.add_client("snapshot", snapshot, "Save the newest frame as a PNG, with its own grey levels",
                  "camtrig snapshot --out now.png")
      ->add_option("--out", arguments.out, "The file to make")
      ->type_name("FILE")
      ->required()
      ->check(named);
}

}  // namespace

CLI::App* CommandLine::add_client(const char* name, Command command, const char* summary,
                                  const std::string& example, CLI::App* parent) {
  CLI::App* parser = add(name, std::move(command), summary, example, parent);
  if (parent == nullptr) parser->group("For a running daemon");
  parser->add_option("--server", arguments.server, "Default: 127.0.0.1:7460")
      ->type_name("HOST:PORT")
      ->envname("CAMTRIG_SERVER");
  parser
      ->add_option("--credentials", arguments.credentials,
                   "With the server's certificate and a token")
      ->type_name("DIR")
      ->envname("CAMTRIG_CREDENTIALS")
      ->check(named);
  // A job's --config is its stage's.
  if (parent != nullptr) return parser;
  parser
      ->add_option("--config", arguments.settings.file,
                   "The daemon's settings, to take those two from")
      ->type_name("FILE")
      ->check(named);
  parser->add_option("--camera", arguments.settings.camera, "Only this one")
      ->type_name("NAME")
      ->check(named);
  return parser;
}

void add_client_commands(CommandLine& line) {
  add_watching(line);
  add_tuning(line);
  add_recording(line);
}

}  // namespace camtrig::cli
