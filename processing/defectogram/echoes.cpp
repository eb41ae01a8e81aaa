#include "processing/defectogram/echoes.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <tuple>

#include "processing/defectogram/chains.hpp"
#include "processing/sdk/text_file.hpp"

namespace camtrig::defectogram {
namespace {

struct Echo {
  int left, top, right, bottom;
  int peak, peak_column, peak_row;
  std::int64_t samples = 1;
  // Taken about the mean, so that they stay exact enough far along a scan.
  double mean_x = left;
  double mean_y = top;
  double spread_x = 0;
  double spread_xy = 0;

  static Echo of_sample(int x, int y, int level) { return {x, y, x, y, level, x, y}; }

  void absorb(const Echo& other) {
    left = std::min(left, other.left);
    top = std::min(top, other.top);
    right = std::max(right, other.right);
    bottom = std::max(bottom, other.bottom);
    if (std::tie(peak, other.peak_column, other.peak_row) <
        std::tie(other.peak, peak_column, peak_row))
      std::tie(peak, peak_column, peak_row) =
          std::tie(other.peak, other.peak_column, other.peak_row);
    const double share = static_cast<double>(other.samples) / (samples + other.samples);
    const double dx = other.mean_x - mean_x;
    const double dy = other.mean_y - mean_y;
    spread_x += other.spread_x + dx * dx * samples * share;
    spread_xy += other.spread_xy + dx * dy * samples * share;
    mean_x += dx * share;
    mean_y += dy * share;
    samples += other.samples;
  }
};

/// Joins samples, given row by row, into echoes.
class EchoFinder {
 public:
  explicit EchoFinder(int reach) : reach_(reach) {}

  void add_row(int y, const std::vector<std::uint16_t>& levels) {
    std::vector<Stretch> row;
    for (int x = 0; x < std::ssize(levels); ++x) {
      if (levels[x] == 0) continue;
      Echo echo = Echo::of_sample(x, y, levels[x]);
      for (++x; x < std::ssize(levels) && x <= echo.right + reach_; ++x)
        if (levels[x] != 0) echo.absorb(Echo::of_sample(x, y, levels[x]));
      x = echo.right;
      row.push_back({echo.left, echo.right, place(echo)});
    }
    rows_above_.push_back(std::move(row));
    if (std::ssize(rows_above_) > steepest * reach_) rows_above_.pop_front();
  }

  std::vector<Echo> finish() {
    std::erase_if(echoes_, [](const Echo& echo) { return echo.samples == 0; });
    std::ranges::sort(echoes_, {}, [](const Echo& echo) { return std::pair(echo.left, echo.top); });
    return std::move(echoes_);
  }

 private:
  struct Stretch {
    int left, right;
    std::size_t echo;
  };

  std::size_t root_of(std::size_t echo) {
    while (parents_[echo] != echo) echo = parents_[echo] = parents_[parents_[echo]];
    return echo;
  }

  /// Adds a stretch of one row to the echoes that it touches, or else starts one.
  std::size_t place(const Echo& stretch) {
    std::optional<std::size_t> home;
    for (const std::vector<Stretch>& row : rows_above_) {
      auto near = std::ranges::lower_bound(row, stretch.left - reach_, {}, &Stretch::right);
      for (; near != row.end() && near->left <= stretch.right + reach_; ++near) {
        const std::size_t root = root_of(near->echo);
        if (!home) home = root;
        if (root == home) continue;
        echoes_[*home].absorb(echoes_[root]);
        echoes_[root].samples = 0;
        parents_[root] = *home;
      }
    }
    if (home) {
      echoes_[*home].absorb(stretch);
      return *home;
    }
    echoes_.push_back(stretch);
    return parents_.emplace_back(parents_.size());
  }

  int reach_;  ///< In columns.
  std::deque<std::vector<Stretch>> rows_above_;
  std::vector<Echo> echoes_;
  std::vector<std::size_t> parents_;
};

}  // namespace

std::int64_t write_echoes(const Scan& scan, Mode mode, double unit,
                          const std::filesystem::path& path) {
  EchoFinder finder(mode == Mode::conservative ? 2 : 1);
  for (int y = 0; y < scan.shape().rows; ++y) finder.add_row(y, scan.levels(y));
  const std::vector<Echo> echoes = finder.finish();

  stage::TextFile table(path);
  table.print("column,row,length,height,slope,peak,peak_column,peak_row,samples\n");
  for (const Echo& echo : echoes)
    table.print("{},{},{},{},{:.3f},{:g},{},{},{}\n", echo.left, echo.top,
                echo.right - echo.left + 1, echo.bottom - echo.top + 1,
                echo.spread_xy / echo.spread_x, echo.peak * unit, echo.peak_column, echo.peak_row,
                echo.samples);
  table.flush();
  return std::ssize(echoes);
}

}  // namespace camtrig::defectogram
