#pragma once

#include <cstddef>
#include <cstdint>

#include "trigger/score/finding.hpp"

namespace camtrig {

/// Lays arrays out one after another in a rule's background: one block of plain memory that starts
/// as zeros and means the same on the CPU and the GPU.
class Carver {
 public:
  constexpr explicit Carver(std::byte* block) : block_(block) {}

  template <class T>
  CAMTRIG_HOST_DEVICE T* take(std::size_t count = 1) {
    constexpr std::size_t alignment = 128;
    const std::size_t start = used_;
    used_ += (count * sizeof(T) + alignment - 1) / alignment * alignment;
    return block_ == nullptr ? nullptr : reinterpret_cast<T*>(block_ + start);
  }

  constexpr std::size_t used() const { return used_; }

 private:
  std::byte* block_;
  std::size_t used_ = 0;
};

/// Of a rule that learns nothing.
struct NoBackground {
  static constexpr int cells = 0;
};

/// Why an epoch ends, which decides what it teaches.
enum class EpochEnd : std::uint8_t {
  none,
  routine,
  learnt,     ///< The frames were for learning, and replace the background.
  abandoned,  ///< Learning starts over, and the frames so far teach nothing.
};

/// What an epoch's frames do to the background.
enum class Renewal : std::uint8_t { keep, replace, blend, patch };

/// The part of a background that follows the course of epochs.
struct EpochRecord {
  /// A rule that is true in this many epochs in a row has lost its background.
  static constexpr int max_disturbed = 8;
  /// How much of its weight the past keeps at each quiet epoch.
  static constexpr double memory = 0.75;

  int learnt;
  int frames;
  int was_true;
  int disturbed_before;
  double weight;  ///< Of the past in the pooled variances, in degrees of freedom.

  constexpr Renewal renewal(EpochEnd end) const {
    if (end == EpochEnd::abandoned) return Renewal::keep;
    if (end == EpochEnd::learnt) return Renewal::replace;
    if (!was_true) return Renewal::blend;
    return disturbed_before + 1 >= max_disturbed ? Renewal::replace : Renewal::patch;
  }

  /// The past's weight beside this epoch's.
  constexpr double past_weight(Renewal renewal) const {
    return renewal == Renewal::blend ? memory * weight : 0;
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void note(const Lesson& lesson) {
    const std::uint32_t any_true = reduce<Team>({0, lesson.frames}, 0U, Greatest{},
                                                [&](int i) { return lesson.finding(i).is_true; });
    once<Team>([&] {
      frames += lesson.frames;
      was_true |= static_cast<int>(any_true);
    });
  }

  /// `fitted` is how many parameters each cell took from the epoch.
  constexpr void close(Renewal renewal, int fitted) {
    if (renewal == Renewal::replace || renewal == Renewal::blend) {
      weight = past_weight(renewal) + frames - fitted;
      learnt = 1;
    }
    disturbed_before = renewal == Renewal::patch ? disturbed_before + 1 : 0;
    frames = was_true = 0;
  }
};

}  // namespace camtrig
