#pragma once

#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "processing/defectogram/filter.hpp"

// Which samples form lines. The CPU and the GPU both run this, on a word of bits for each *cell*:
// the 20 samples of a short window, with room on either side for four of its neighbours'.

namespace camtrig::defectogram {

constexpr int cell_margin = 4;
/// The most rows that a link rises or falls for each column.
constexpr int steepest = 3;

/// Planes of words, each with rows of zeros above and below it for links to reach into.
class CellPlanes {
 public:
  CellPlanes(std::uint32_t* words, const Piece& piece)
      : words_(words), cells_(piece.pitch / short_window), plane_(plane_words(piece)) {}

  static std::size_t words_for(const Piece& piece) { return planes * plane_words(piece); }

  CAMTRIG_HOST_DEVICE int cells() const { return cells_; }
  /// The strong samples of the cell alone.
  CAMTRIG_HOST_DEVICE std::uint32_t* own(int cell, int y) const { return at(0, cell, y); }
  /// Strong samples from which so many links lead on to one `side` (1 right, -1 left), in a chain
  /// of this `slope` (1 falls, -1 rises, 0 stays level).
  CAMTRIG_HOST_DEVICE std::uint32_t* reaching(int links, int slope, int side, int cell,
                                              int y) const {
    return at(links == 0 ? 1 : 2 + 6 * (links - 1) + 2 * (slope + 1) + (side > 0), cell, y);
  }

 private:
  static constexpr int planes = 2 + 6 * 3;
  static constexpr int guard_rows = 2 * steepest;

  static std::size_t plane_words(const Piece& piece) {
    return static_cast<std::size_t>(piece.rows + 2 * guard_rows) * (piece.pitch / short_window);
  }
  CAMTRIG_HOST_DEVICE std::uint32_t* at(int plane, int cell, int y) const {
    return words_ + plane * plane_ + static_cast<std::size_t>(y + guard_rows) * cells_ + cell;
  }

  std::uint32_t* words_;
  int cells_;
  std::size_t plane_;
};

template <Mode M>
struct Chains {
  /// Whether a chain may stay level, skip a column and leave its cell.
  static constexpr bool lenient = M == Mode::conservative;
  static constexpr int links = lenient ? 2 : 3;
  static constexpr int slope_step = lenient ? 1 : 2;

  CellPlanes planes;

  CAMTRIG_HOST_DEVICE void start(int cell, int y) const {
    const std::uint32_t* own = planes.own(cell, y);
    std::uint32_t strong = own[0] << cell_margin;
    if (lenient && cell > 0) strong |= own[-1] >> (short_window - cell_margin);
    if (lenient && cell + 1 < planes.cells()) strong |= own[1] << (short_window + cell_margin);
    *planes.reaching(0, 0, 1, cell, y) = strong;
  }

  /// Once every cell has `Count` - 1 links.
  template <int Count>
  CAMTRIG_HOST_DEVICE void extend(int cell, int y) const {
    if constexpr (lenient) extend<Count, 0>(cell, y);
    extend<Count, -1>(cell, y);
    extend<Count, 1>(cell, y);
  }

  /// The cell's samples that lie in a chain, once it has all its links.
  CAMTRIG_HOST_DEVICE std::uint32_t chained(int cell, int y) const {
    std::uint32_t kept = 0;
    for (int slope = -1; slope <= 1; slope += slope_step)
      for (int left = 0; left <= links; ++left)
        kept |= *planes.reaching(left, slope, -1, cell, y) &
                *planes.reaching(links - left, slope, 1, cell, y);
    return kept >> cell_margin;
  }

 private:
  template <int Count, int Slope>
  CAMTRIG_HOST_DEVICE void extend(int cell, int y) const {
    const std::uint32_t strong = *planes.reaching(0, 0, 1, cell, y);
    *planes.reaching(Count, Slope, 1, cell, y) = strong & linked<Count - 1, Slope, 1>(cell, y);
    *planes.reaching(Count, Slope, -1, cell, y) = strong & linked<Count - 1, Slope, -1>(cell, y);
  }

  /// Where one link leads to a sample that has `Count` more.
  template <int Count, int Slope, int Side>
  CAMTRIG_HOST_DEVICE std::uint32_t linked(int cell, int y) const {
    std::uint32_t in_reach = 0;
    std::uint32_t found = 0;
    for (int columns = 1; columns <= (lenient ? 2 : 1); ++columns) {
      for (int rows = steepest * (columns - 1) + 1; rows <= steepest * columns; ++rows)
        in_reach |= *planes.reaching(Count, Slope, Side, cell, y + Slope * Side * rows);
      found |= Side > 0 ? in_reach >> columns : in_reach << columns;
    }
    return found;
  }
};

}  // namespace camtrig::defectogram
