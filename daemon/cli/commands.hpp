#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "daemon/settings/settings.hpp"

// Each command returns when it is done, and throws Error or UsageError if it fails.

namespace camtrig::cli {

struct Arguments {
  SettingsInput settings;
  bool json = false;
  std::string input;
  std::optional<std::filesystem::path> out;
  std::optional<std::filesystem::path> csv;
  std::optional<std::filesystem::path> profiles;
  int bins = 256;
  std::string size = "1280x1024";
  int bits = 8;
  bool packed = false;
  int cameras = 1;
  std::string benchmark = "trigger";
  std::optional<std::string> camera_size;
  std::string stage;
  std::vector<std::filesystem::path> plugins;
  bool force = false;
  bool check_only = false;
  std::optional<std::filesystem::path> progress_file;
  bool journal = false;

  // Of the commands that talk to a daemon.
  std::optional<std::string> server;
  std::optional<std::filesystem::path> credentials;
  std::vector<std::string> words;
  std::vector<std::string> removals;
  bool origins = false;
  std::optional<std::int64_t> frame;
  std::optional<double> unix_seconds;
  std::optional<std::string> ago;
  std::int64_t frames = 0;
  std::uint32_t last = 0;
  std::string since;
  bool acknowledge = false;
  bool readings = false;
  bool histograms = false;
  double interval = 1;
};

void demo(const Arguments& arguments);
void serve(const Arguments& arguments);
void credentials(const Arguments& arguments);
void scan(const Arguments& arguments);
void histogram(const Arguments& arguments);
void cameras(const Arguments& arguments);
void info(const Arguments& arguments);
void settings_reference(const Arguments& arguments);
void doctor(const Arguments& arguments);
void run_stage(const Arguments& arguments);
void stages(const Arguments& arguments);
void benchmark(const Arguments& arguments);

}  // namespace camtrig::cli
