#pragma once

#include <functional>
#include <string>

#include "processing/image/operations.hpp"
#include "processing/image/settings.hpp"

namespace camtrig::image {

/// What a chain depends on besides its settings.
struct Footage {
  int bits = 8;
  /// The mean of a clip's frames, which must be like the footage's own.
  std::function<std::vector<float>(const std::filesystem::path&)> mean_of;
};

/// Throws UsageError at an operation that cannot work. Without footage, as when only checking, it
/// refuses what could work on none.
Chain make_chain(const Settings& settings, const std::optional<Footage>& footage);

/// For people: "gaussian[:SIZE[:SIGMA]], box[:SIZE], ...".
std::string operation_forms();

}  // namespace camtrig::image
