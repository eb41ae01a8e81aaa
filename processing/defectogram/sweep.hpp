#pragma once

#include <functional>
#include <span>

#include "processing/defectogram/filter.hpp"
#include "processing/defectogram/scan.hpp"

namespace camtrig::defectogram {

struct Sweep {
  FilterMaker make_filter;
  Mode mode;
  int full_scale;
  std::function<void(double done)> progress;
  std::size_t piece_bytes = 3 << 20;  ///< No result depends on it.
};

struct Tally {
  std::int64_t samples = 0;  ///< That are not zero.
  std::int64_t kept = 0;
  int peak = 0;
  double compute_seconds = 0;
  double with_transfers_seconds = 0;

  void add(const Tally& more);
};

/// Filters a scan of any length piece by piece, several at once. `results` get the last passes, one
/// each.
Tally filter_scan(const Sweep& sweep, const Scan& scan, std::span<const Scan> results);

}  // namespace camtrig::defectogram
