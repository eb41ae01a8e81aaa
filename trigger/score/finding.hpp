#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/frame_layout.hpp"
#include "trigger/score/team.hpp"

namespace camtrig {

/// The pixel bounds of what a rule saw. As constructed it is empty.
struct Bounds {
  std::uint16_t left = 0x8000;
  std::uint16_t top = 0x8000;
  std::uint16_t right = 0;
  std::uint16_t bottom = 0;

  constexpr Region region() const {
    return right > left ? Region{left, top, right - left, bottom - top} : Region{};
  }
  constexpr bool operator==(const Bounds&) const = default;
};

constexpr Bounds bounds_of(const Region& region) {
  return {static_cast<std::uint16_t>(region.x), static_cast<std::uint16_t>(region.y),
          static_cast<std::uint16_t>(region.right()), static_cast<std::uint16_t>(region.bottom())};
}

/// All that comes back from scoring one frame by one rule.
struct alignas(8) Finding {
  float score = 0;
  std::uint32_t hits = 0;  ///< Pixels, bins or tiles past their limit.
  float gain = 0;          ///< The scene's light over the background's, if the rule follows it.
  std::uint32_t is_true = 0;
  Bounds where;
  std::array<float, 4>
      sway{};  ///< The rest of the pose that the motion rule fitted, to learn from.

  constexpr bool operator==(const Finding&) const = default;
};

/// Joins the findings for two parts of a frame. Their order does not matter.
struct MergeFindings {
  constexpr Finding operator()(const Finding& a, const Finding& b) const {
    return {greatest(a.score, b.score),
            a.hits + b.hits,
            greatest(a.gain, b.gain),
            a.is_true | b.is_true,
            {least(a.where.left, b.where.left), least(a.where.top, b.where.top),
             greatest(a.where.right, b.where.right), greatest(a.where.bottom, b.where.bottom)},
            a.gain > b.gain ? a.sway : b.sway};
  }
};

/// What scoring a frame may read, and where it may report.
struct Evidence {
  const std::uint32_t* sums = nullptr;
  const std::byte* pixels = nullptr;
  std::uint32_t* report = nullptr;
  FrameLayout layout;
};

/// One rule's sums and findings for consecutive frames, to learn from.
struct Lesson {
  /// So many frames at once save most loads and stores of the running totals.
  static constexpr int group = 8;
  int frames = 0;
  const std::uint32_t* first_sums = nullptr;
  std::size_t sums_stride = 0;
  const Finding* first_finding = nullptr;
  std::size_t finding_stride = 0;

  constexpr const std::uint32_t* sums(int frame) const { return first_sums + frame * sums_stride; }
  constexpr const Finding& finding(int frame) const {
    return first_finding[frame * finding_stride];
  }

  /// Calls `body(frame, count)` over the frames in order, with `count` as a compile-time constant.
  template <class Team, class Body>
  CAMTRIG_HOST_DEVICE void in_groups(Body body) const {
    int frame = 0;
    const auto take = [&](auto count) {
      for (; frame + count.value <= frames; frame += count.value) body(frame, count);
    };
    if constexpr (Team::lanes > group) take(std::integral_constant<int, Team::lanes>{});
    take(std::integral_constant<int, group>{});
    take(std::integral_constant<int, 1>{});
  }
};

}  // namespace camtrig
