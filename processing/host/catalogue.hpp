#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/value_json.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::stage {

/// The stages in some folders and then in ../lib/camtrig from the program. Of two with one name,
/// the first counts. It loads none of them into this process.
class Catalogue {
 public:
  explicit Catalogue(std::vector<Path> folders);

  std::vector<std::string> names() const;
  /// Throws UsageError if there is no such stage.
  const Path& library(const std::string& name) const;
  /// `name`, `library`, `gpu`, `summary` and `settings`, with an `error` if it is broken.
  Json describe(const std::string& name) const;

 private:
  std::map<std::string, Path> libraries_;
};

/// Where a stage's GPU module is, if it has one.
Path gpu_module(const Path& library);

}  // namespace camtrig::stage
