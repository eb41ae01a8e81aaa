#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "daemon/settings.hpp"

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
  std::string benchmark = "trigger";
  std::optional<std::string> camera_size;
  std::string stage;
  std::vector<std::filesystem::path> plugins;
  bool force = false;
  bool check_only = false;
  std::optional<std::filesystem::path> progress_file;
};

void demo(const Arguments& arguments);
void serve(const Arguments& arguments);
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
