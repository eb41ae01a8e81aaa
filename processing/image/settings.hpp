#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/schema.hpp"

namespace camtrig::image {

struct Settings {
  std::vector<std::string> ops;
  std::optional<std::vector<std::vector<double>>> kernel;
  std::optional<std::filesystem::path> dark;
  std::optional<std::filesystem::path> flat;
  std::optional<int> threads;

  void declare(const config::Section& section);
};

}  // namespace camtrig::image
