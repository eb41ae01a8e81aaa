#pragma once

#include "processing/defectogram/chains.hpp"
#include "processing/defectogram/windows.hpp"

// The filter, written once as a series of steps. A `Machine` does a step for every place of a grid,
// in any order: in two loops on the CPU, as one kernel on the GPU. Its `lanes` are the number of
// column windows that one place takes side by side.

namespace camtrig::defectogram {

/// Where a filter works. All of it starts as zeros.
struct Workspace {
  std::byte* input;
  std::byte* output;
  std::byte* limits;
  std::uint32_t* words;

  static std::size_t limit_bytes(const Piece& piece) {
    return piece.row_bytes() * piece.bands() + piece.bytes() / long_window;
  }
};

enum class Step : std::uint8_t {
  drop_in_short,
  drop_in_long,
  drop_in_columns,
  mark_left,
  limit_long,
  limit_columns,
  mark_strong,
  keep_marked,
  start_chains,
  first_link,
  second_link,
  third_link,
  keep_chained,
};

template <class Sample, Mode M, int Lanes>
class Passes {
 public:
  Passes(const Piece& piece, const Workspace& space, int columns)
      : piece_(piece),
        columns_(columns),
        input_(reinterpret_cast<Sample*>(space.input)),
        output_(reinterpret_cast<Sample*>(space.output)),
        limits_(reinterpret_cast<Sample*>(space.limits)),
        chains_{CellPlanes(space.words, piece)} {}

  template <class Machine>
  void run(const Machine& machine, int passes) const {
    using enum Step;
    const int cells = piece_.pitch / short_window;
    const int rows = piece_.rows;
    if constexpr (M == Mode::four_pass) {
      machine.template each<drop_in_short>(*this, cells, rows);
      if (passes == 1) return;
      machine.template each<drop_in_long>(*this, piece_.pitch / long_window, rows);
      if (passes == 2) return;
      machine.template each<drop_in_columns>(*this, piece_.pitch / Lanes, piece_.bands());
      if (passes == 3) return;
      machine.template each<mark_left>(*this, cells, rows);
    } else {
      machine.template each<limit_long>(*this, piece_.pitch / long_window, rows);
      machine.template each<limit_columns>(*this, piece_.pitch / Lanes, piece_.bands());
      machine.template each<mark_strong>(*this, cells, rows);
      if (passes == 1) return machine.template each<keep_marked>(*this, cells, rows);
    }
    machine.template each<start_chains>(*this, cells, rows);
    machine.template each<first_link>(*this, cells, rows);
    machine.template each<second_link>(*this, cells, rows);
    if constexpr (Chains<M>::links == 3) machine.template each<third_link>(*this, cells, rows);
    machine.template each<keep_chained>(*this, cells, rows);
  }

  template <Step S>
  CAMTRIG_HOST_DEVICE void step(int i, int y) const {
    using enum Step;
    if constexpr (S == drop_in_short) drop_in_row<short_window>(input_, i * short_window, y);
    if constexpr (S == drop_in_long) drop_in_row<long_window>(output_, i * long_window, y);
    if constexpr (S == drop_in_columns) drop_in_band(i * Lanes, y);
    if constexpr (S == mark_left) mark(i, y, cell_of(output_, i, y), Cell{});
    if constexpr (S == limit_long)
      *long_limit(i, y) = row_limit(load<long_window>(input_ + index(i * long_window, y)), i);
    if constexpr (S == limit_columns)
      store(band_of(input_, i * Lanes, y).triple_medians(piece_.sure_level()),
            limits_ + index(i * Lanes, y));
    if constexpr (S == mark_strong) mark_against_limits(i, y);
    if constexpr (S == keep_marked) keep(i, y, *chains_.planes.own(i, y));
    if constexpr (S == start_chains) chains_.start(i, y);
    if constexpr (S == first_link) chains_.template extend<1>(i, y);
    if constexpr (S == second_link) chains_.template extend<2>(i, y);
    if constexpr (S == third_link) chains_.template extend<3>(i, y);
    if constexpr (S == keep_chained) keep(i, y, chains_.chained(i, y));
  }

 private:
  using Cell = Samples<Sample, short_window>;

  CAMTRIG_HOST_DEVICE std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * piece_.pitch + x;
  }
  CAMTRIG_HOST_DEVICE Cell cell_of(const Sample* plane, int cell, int y) const {
    return load<short_window>(plane + index(cell * short_window, y));
  }
  CAMTRIG_HOST_DEVICE auto band_of(const Sample* plane, int x, int band) const {
    const int top = band * column_window;
    return Windows<Sample, column_window, Lanes>{plane + index(x, top), index(0, 1),
                                                 piece_.rows - top};
  }
  /// These follow the column windows' limits, which are a row for each band.
  CAMTRIG_HOST_DEVICE Sample* long_limit(int window, int y) const {
    return limits_ + index(0, piece_.bands()) + index(0, y) / long_window + window;
  }

  template <int Length>
  CAMTRIG_HOST_DEVICE void drop_in_row(const Sample* plane, int x, int y) const {
    auto samples = load<Length>(plane + index(x, y));
    const Sample limit = Windows<Sample, Length, 1>{samples.data(), 1, columns_ - x}.means()[0];
    for (Sample& sample : samples) sample = sample < limit ? 0 : sample;
    store(samples, output_ + index(x, y));
  }

  CAMTRIG_HOST_DEVICE void drop_in_band(int x, int band) const {
    const auto limits = band_of(output_, x, band).means();
    for (int y = band * column_window; y < (band + 1) * column_window; ++y) {
      auto samples = load<Lanes>(output_ + index(x, y));
      for (int i = 0; i < Lanes; ++i) samples[i] = samples[i] < limits[i] ? 0 : samples[i];
      store(samples, output_ + index(x, y));
    }
  }

  template <int Length>
  CAMTRIG_HOST_DEVICE Sample row_limit(const Samples<Sample, Length>& samples, int window) const {
    return Windows<Sample, Length, 1>{samples.data(), 1, columns_ - window * Length}.triple_medians(
        piece_.sure_level())[0];
  }

  CAMTRIG_HOST_DEVICE void mark_against_limits(int cell, int y) const {
    const Cell samples = cell_of(input_, cell, y);
    const Sample in_row =
        std::min(row_limit(samples, cell), *long_limit(cell / (long_window / short_window), y));
    Cell weak = cell_of(limits_, cell, y / column_window);
    for (Sample& limit : weak) limit = (limit < in_row ? limit : in_row) - 1;
    mark(cell, y, samples, weak);
  }

  /// Sets the bits of the samples above `weak`. A multiplication gathers four flags at once.
  CAMTRIG_HOST_DEVICE void mark(int cell, int y, const Cell& samples, const Cell& weak) const {
    Samples<std::uint8_t, short_window> flags;
    for (int i = 0; i < short_window; ++i) flags[i] = samples[i] > weak[i];
    std::uint32_t bits = 0;
    for (int i = 0; i < short_window; i += 4) {
      std::uint32_t four = 0;
      __builtin_memcpy(&four, &flags[i], 4);
      bits |= four * 0x01020408 >> 24 << i;
    }
    *chains_.planes.own(cell, y) = bits;
  }

  /// Most cells keep nothing.
  CAMTRIG_HOST_DEVICE void keep(int cell, int y, std::uint32_t bits) const {
    Cell samples{};
    if (bits != 0) {
      samples = cell_of(input_, cell, y);
      for (int i = 0; i < short_window; ++i) samples[i] *= bits >> i & 1;
    }
    store(samples, output_ + index(cell * short_window, y));
  }

  Piece piece_;
  int columns_;
  Sample* input_;
  Sample* output_;
  Sample* limits_;
  Chains<M> chains_;
};

template <class Machine>
void run_passes(const Machine& machine, const Piece& piece, const Workspace& space, int columns,
                int passes) {
  const auto with = [&]<class Sample>(Sample) {
    if (piece.mode == Mode::four_pass)
      Passes<Sample, Mode::four_pass, Machine::lanes>(piece, space, columns).run(machine, passes);
    else
      Passes<Sample, Mode::conservative, Machine::lanes>(piece, space, columns)
          .run(machine, passes);
  };
  if (piece.sample_bytes == 1)
    with(std::uint8_t{});
  else
    with(std::uint16_t{});
}

}  // namespace camtrig::defectogram
