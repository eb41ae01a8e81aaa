#pragma once

#include <algorithm>
#include <cstring>

#include "processing/fpm/solver/line_transform.hpp"
#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

/// Takes a spectrum to its picture and back, unscaled. The picture is made in strips as wide as a
/// vector, and each strip goes back while it is still in the nearest cache.
template <class Real, class Vectors>
class CpuWave {
  using Line = LineTransform<Real, Vectors>;

 public:
  using Samples = Line::Samples;
  static constexpr int lanes = Line::lanes;

  /// The spectrum is zero, and is not wanted, beyond `band` from its top left corner.
  CpuWave(Size size, Size band)
      : band_(band),
        rows_(size.width),
        columns_(size.height),
        spectrum_(Size{whole(band.width) / lanes, whole(band.height)}.area()),
        line_(whole(size.width)),
        strips_(Size{whole(size.width) / lanes, whole(size.height)}.area()) {}

  /// Its rows are `pitch` apart.
  Complex<Real>* spectrum() { return reinterpret_cast<Complex<Real>*>(spectrum_.data()); }
  int pitch() const { return whole(band_.width); }

  /// Calls `visit(samples, x, y)` with the pixels from there to the right. Lanes beyond the picture
  /// are zero, and must stay so. If it `returns`, the spectrum becomes that of what `visit` leaves.
  void each_pixel(bool returns, auto visit) {
    for (int y = 0; y < band_.height; y += lanes) rows_to_strips(y);
    for (int x = 0; x < rows_.length(); x += lanes) {
      Samples* column = strip(x);
      clear(column + band_.height, column + columns_.length());
      columns_.inverse(column);
      for (int y = 0; y < columns_.length(); ++y) visit(column[columns_.places()[y]], x, y);
      if (returns) columns_.forward(column);
    }
    for (int y = 0; returns && y < band_.height; y += lanes) strips_to_rows(y);
  }

 private:
  using Part = Vector<Real, lanes>;

  static constexpr int whole(int count) { return (count + lanes - 1) / lanes * lanes; }

  static void clear(Samples* from, Samples* end) {
    std::memset(static_cast<void*>(from), 0, (end - from) * sizeof(Samples));
  }

  static Part* parts_of(Samples* samples) { return reinterpret_cast<Part*>(samples); }

  Samples* strip(int x) { return &strips_[Size{x / lanes, whole(columns_.length())}.area()]; }

  void rows_to_strips(int y) {
    Vectors::run([this, y] {
      exchange_with_spectrum<true>(y);
      clear(line_.data() + band_.width, line_.data() + line_.size());
      rows_.inverse(line_.data());
      exchange_with_strips<false>(y);
    });
  }

  void strips_to_rows(int y) {
    Vectors::run([this, y] {
      exchange_with_strips<true>(y);
      rows_.forward(line_.data());
      exchange_with_spectrum<false>(y);
    });
  }

  /// A row of the spectrum alternates real and imaginary parts, as the line's vectors do.
  template <bool IntoLine>
  void exchange_with_spectrum(int y) {
    const std::ptrdiff_t row_parts = 2 * pitch() / lanes;
    Part* rows = parts_of(spectrum_.data()) + y * row_parts;
    Part* line = parts_of(line_.data());
    for (int part = 0; part < row_parts; ++part, line += lanes)
      transpose<IntoLine>([=](int i) { return line + i; },
                          [=](int i) { return rows + i * row_parts + part; });
  }

  template <bool IntoLine>
  void exchange_with_strips(int y) {
    Part* line = parts_of(line_.data());
    for (int x = 0; x < rows_.length(); x += lanes) {
      Part* rows = parts_of(strip(x) + y);
      const int* places = rows_.places() + x;
      for (int part = 0; part < 2; ++part)
        transpose<IntoLine>([=](int i) { return line + 2 * places[i] + part; },
                            [=](int i) { return rows + 2 * i + part; });
    }
  }

  /// Moves a square of vectors one way or the other. The functions give each vector's address.
  template <bool IntoLine>
  static void transpose(auto in_line, auto in_rows) {
    std::array<Part, lanes> square;
    unrolled<lanes>([&](int i) { square[i] = *(IntoLine ? in_rows(i) : in_line(i)); });
    swap_corners<lanes / 2>(square, std::make_integer_sequence<int, lanes>{});
    unrolled<lanes>([&](int i) { *(IntoLine ? in_line(i) : in_rows(i)) = square[i]; });
  }

  /// In each block of twice `Side`, swaps the top right quarter with the bottom left, and goes on
  /// within the quarters.
  template <int Side, int... Lane>
  static void swap_corners(std::array<Part, lanes>& square,
                           std::integer_sequence<int, Lane...> each_lane) {
    unrolled<lanes>([&](int i) {
      if ((i & Side) != 0) return;
      const Part top = square[i];
      const Part bottom = square[i | Side];
      square[i] =
          __builtin_shufflevector(top, bottom, (Lane & Side ? lanes + Lane - Side : Lane)...);
      square[i | Side] =
          __builtin_shufflevector(top, bottom, (Lane & Side ? lanes + Lane : Lane + Side)...);
    });
    if constexpr (Side > 1) swap_corners<Side / 2>(square, each_lane);
  }

  Size band_;
  Line rows_;
  Line columns_;
  std::vector<Samples> spectrum_;  ///< For its alignment.
  std::vector<Samples> line_;      ///< Some rows on their way, one in each lane.
  std::vector<Samples> strips_;
};

}  // namespace camtrig::fpm
