#include "processing/image/wide_median.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace camtrig::image {
namespace {

/// The histogram of a window that slides. Its median moves on from where it was, and a bit for each
/// level lets it jump those that no pixel has.
class Window {
 public:
  void add(int level) {
    ++counts_[level];
    present_[level / 64] |= 1ULL << level % 64;
    below_ += level < median_;
  }

  void remove(int level) {
    present_[level / 64] ^= std::uint64_t{--counts_[level] == 0} << level % 64;
    below_ -= level < median_;
  }

  /// The level of the pixel that has `rank` others before it.
  int median(int rank) {
    while (below_ > rank) below_ -= counts_[median_ = present_below(median_)];
    for (; below_ + counts_[median_] <= rank; median_ = present_above(median_))
      below_ += counts_[median_];
    return median_;
  }

 private:
  int present_below(int level) const {
    int word = level / 64;
    std::uint64_t bits = present_[word] & ((1ULL << level % 64) - 1);
    while (bits == 0) bits = present_[--word];
    return 64 * word + 63 - std::countl_zero(bits);
  }

  int present_above(int level) const {
    int word = level / 64;
    std::uint64_t bits = present_[word] & ~1ULL << level % 64;
    while (bits == 0) bits = present_[++word];
    return 64 * word + std::countr_zero(bits);
  }

  std::vector<std::uint16_t> counts_ = std::vector<std::uint16_t>(1 << 16);
  std::array<std::uint64_t, (1 << 16) / 64> present_{};
  int median_ = 0;
  int below_ = 0;  ///< Pixels below `median_`.
};

void filter_rows(const cv::Mat_<std::uint16_t>& padded, cv::Mat& result, int size, cv::Range rows) {
  Window window;
  const std::size_t step = padded.step1();
  for (int y = rows.start; y < rows.end; ++y) {
    const auto each_in_column = [&, top = padded[y]](int x, auto change) {
      for (int i = 0; i < size; ++i) (window.*change)(top[i * step + x]);
    };
    for (int x = 0; x < size - 1; ++x) each_in_column(x, &Window::add);
    for (int x = 0; x < result.cols; ++x) {
      each_in_column(x + size - 1, &Window::add);
      result.at<std::uint16_t>(y, x) = window.median(size * size / 2);
      each_in_column(x, &Window::remove);
    }
    for (int x = result.cols; x < padded.cols; ++x) each_in_column(x, &Window::remove);
  }
}

}  // namespace

void wide_median(const cv::Mat& frame, cv::Mat& result, int size) {
  cv::Mat padded;
  cv::copyMakeBorder(frame, padded, size / 2, size / 2, size / 2, size / 2, cv::BORDER_REPLICATE);
  cv::parallel_for_(
      {0, frame.rows}, [&](const cv::Range& rows) { filter_rows(padded, result, size, rows); },
      4 * cv::getNumThreads());
}

}  // namespace camtrig::image
