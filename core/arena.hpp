#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/frame_layout.hpp"
#include "core/page_buffer.hpp"

namespace camtrig {

/// The index of a frame's place in an arena.
using Slot = std::uint32_t;

/// One camera's frame memory: equal slots, one after another, allocated once.
class Arena {
 public:
  Arena(const FrameLayout& layout, Slot slots)
      : slot_bytes_(slot_bytes(layout)), slots_(slots), memory_(slot_bytes_ * slots) {}

  /// How far past a frame's end an analyser's last vector may reach. The slot has room for it,
  /// since the next one may be being written.
  static constexpr std::size_t overread = 64;

  /// Slots start on the cache lines of both the CPU and the GPU.
  static constexpr std::size_t slot_bytes(const FrameLayout& layout) {
    return (layout.bytes() + layout.trailer + overread + 127) / 128 * 128;
  }

  void commit() { memory_.commit(); }

  std::byte* operator[](Slot slot) const { return memory_.data() + slot * slot_bytes_; }
  Slot slots() const { return slots_; }
  std::span<std::byte> bytes() const { return memory_.bytes(); }

 private:
  std::size_t slot_bytes_;
  Slot slots_;
  PageBuffer memory_;
};

}  // namespace camtrig
