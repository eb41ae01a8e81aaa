#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/cores.hpp"
#include "core/memory.hpp"
#include "core/page_buffer.hpp"
#include "formats/samples.hpp"
#include "processing/image/engine.hpp"
#include "processing/image/equalised.hpp"
#include "processing/image/wide_median.hpp"
#include "processing/parallel/busy_clock.hpp"

namespace camtrig::image {
namespace {

/// Does operations on one frame after another, in place, and keeps its buffers between them.
class FrameWorker {
 public:
  explicit FrameWorker(const FrameLayout& layout)
      : size_(layout.width, layout.height),
        type_(layout.bits > 8 ? CV_16U : CV_8U),
        full_scale_(static_cast<int>(layout.full_scale())) {}

  Findings run(const Chain& chain, std::byte* pixels) {
    frame_ = cv::Mat(size_, type_, pixels);
    findings_ = {};
    for (const Operation& operation : chain)
      std::visit([this](const auto& each) { apply(each); }, operation);
    return std::move(findings_);
  }

 private:
  void apply(const Gaussian& blur) {
    cv::GaussianBlur(copy(), frame_, {blur.size, blur.size}, blur.sigma);
  }
  void apply(const Box& box) { cv::blur(copy(), frame_, {box.size, box.size}); }

  void apply(const Median& median) {
    if (type_ == CV_16U && median.size > 5) return wide_median(frame_, frame_, median.size);
    cv::medianBlur(copy(), frame_, median.size);
  }

  void apply(const Weighted& sum) {
    const cv::Mat kernel = cv::Mat(sum.weights).reshape(1, sum.height);
    if (sum.absolute) {
      cv::filter2D(frame_, across_, CV_32F, kernel, {-1, -1}, sum.offset);
      take(across_ = cv::abs(across_));
    } else {
      cv::filter2D(copy(), frame_, -1, kernel, {-1, -1}, sum.offset);
      clip();
    }
  }

  void apply(const Gradient& /*gradient*/) {
    cv::Sobel(frame_, across_, CV_32F, 1, 0);
    cv::Sobel(frame_, down_, CV_32F, 0, 1);
    cv::magnitude(across_, down_, across_);
    take(across_);
  }

  void apply(const Threshold& threshold) {
    cv::threshold(frame_, frame_, threshold.level, full_scale_, cv::THRESH_BINARY);
  }
  void apply(const Otsu& /*otsu*/) {
    cv::threshold(frame_, frame_, 0, full_scale_, cv::THRESH_OTSU);
  }

  /// cv::adaptiveThreshold, which takes only bytes, does the same.
  void apply(const Adaptive& adaptive) {
    cv::blur(frame_, copy_, {adaptive.size, adaptive.size}, {-1, -1}, cv::BORDER_REPLICATE);
    cv::subtract(frame_, copy_, whole_, cv::noArray(), type_ == CV_8U ? CV_16S : CV_32S);
    cv::compare(whole_, -adaptive.offset, mask_, cv::CMP_GT);
    take_mask();
  }

  void apply(const Canny& canny) {
    if (type_ == CV_8U) {
      cv::Canny(frame_, mask_, canny.low, canny.high);
    } else {
      const int step = 1 << canny.shift;
      cv::bitwise_and(frame_, 0x10000 - step, copy_);
      copy_.convertTo(whole_, CV_16S, 1.0 / step);
      cv::Sobel(whole_, across_, CV_16S, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
      cv::Sobel(whole_, down_, CV_16S, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
      cv::Canny(across_, down_, mask_, canny.low, canny.high);
    }
    take_mask();
  }

  void apply(const Morph& morph) {
    cv::morphologyEx(frame_, frame_, morph.dilates ? cv::MORPH_DILATE : cv::MORPH_ERODE,
                     cv::Mat::ones(morph.size, morph.size, CV_8U));
  }

  void apply(const Equalise& /*equalise*/) {
    if (type_ == CV_8U) return cv::equalizeHist(frame_, frame_);
    const std::span pixels(frame_.ptr<std::uint16_t>(), frame_.total());
    std::vector<int> table(1 << 16);
    for (const int level : pixels) ++table[level];
    const int darkest = *std::ranges::find_if(table, [](int count) { return count > 0; });
    std::partial_sum(table.begin(), table.end(), table.begin());
    for (int level = 0; level < std::ssize(table); ++level)
      table[level] = equalised(level, table[level], darkest, size_.area(), full_scale_);
    for (std::uint16_t& level : pixels) level = table[level];
  }

  void apply(const Correction& correction) {
    const cv::Mat levels = cv::Mat(correction.levels).reshape(1, size_.height);
    frame_.convertTo(across_, CV_32F);
    if (correction.is_gain)
      cv::multiply(across_, levels, across_);
    else
      across_ -= levels;
    take(across_);
  }

  void apply(const Components& components) {
    cv::compare(frame_, 0, mask_, cv::CMP_GT);
    cv::Mat stats;
    cv::Mat_<double> centres;
    const int labels = cv::connectedComponentsWithStats(mask_, whole_, stats, centres);
    const auto is_small = [&](int label) {
      return stats.at<int>(label, cv::CC_STAT_AREA) < components.least_area;
    };
    for (int label = 1; label < labels; ++label) {
      if (is_small(label)) continue;
      const cv::Rect box(*stats.ptr<cv::Rect>(label));
      const int area = stats.at<int>(label, cv::CC_STAT_AREA);
      const int* first =
          std::find(whole_.ptr<int>(box.y, box.x), whole_.ptr<int>(box.y) + size_.width, label);
      const auto sum = [&](int axis) { return std::llround(centres(label, axis) * area) + 0ULL; };
      findings_.components.push_back({static_cast<int>(first - whole_.ptr<int>()), box.x,
                                      box.br().x - 1, box.br().y - 1, area, sum(0), sum(1)});
    }
    std::ranges::sort(findings_.components, {}, &Component::first);
    if (components.least_area == 1) return;
    std::transform(whole_.ptr<int>(), whole_.ptr<int>() + size_.area(), mask_.data, is_small);
    frame_.setTo(0, mask_);
  }

  void apply(const MinMax& /*search*/) {
    double min = 0;
    double max = 0;
    cv::Point low;
    cv::Point high;
    cv::minMaxLoc(frame_, &min, &max, &low, &high);
    findings_.extremes = {static_cast<int>(min), low.y * size_.width + low.x, static_cast<int>(max),
                          high.y * size_.width + high.x};
  }

  /// For filters that would otherwise allocate a copy each time.
  const cv::Mat& copy() {
    frame_.copyTo(copy_);
    return copy_;
  }

  void clip() {
    if (type_ == CV_16U && full_scale_ < 65535) cv::min(frame_, full_scale_, frame_);
  }

  void take(const cv::Mat& levels) {
    levels.convertTo(frame_, type_);
    clip();
  }

  void take_mask() { mask_.convertTo(frame_, type_, full_scale_ / 255.0); }

  cv::Size size_;
  int type_;
  int full_scale_;
  cv::Mat frame_, copy_, mask_, whole_, across_, down_;
  Findings findings_;
};

class CpuEngine : public Engine {
 public:
  explicit CpuEngine(Work work) : work_(std::move(work)) {
    const std::int64_t frame_bytes = work_.layout.bytes();
    const int threads = work_.threads.value_or(usable_cores());
    // A batch stays in its core's cache from reading to saving.
    const std::int64_t batch_frames =
        std::max<std::int64_t>(std::min((512 << 10) / frame_bytes, work_.frames / threads), 1);
    const std::int64_t working_bytes = 32 * pixel_count(work_.layout);
    const std::int64_t batches = std::max<std::int64_t>(
        1, std::min<std::int64_t>({work_.threads.value_or(2 * threads), work_.frames / batch_frames,
                                   available_memory() / 2 / working_bytes}));
    // With too few frames to go round, OpenCV shares out each one.
    cv::setNumThreads(batches < threads ? threads : 1);
    while (std::ssize(batches_) < batches)
      batches_.push_back({PageBuffer(batch_frames * frame_bytes), FrameWorker(work_.layout)});
  }

  int batches() const override { return static_cast<int>(batches_.size()); }
  std::span<std::byte> memory(int batch) const override { return batches_[batch].frames.bytes(); }

  std::vector<Findings> process(int batch, int frames) override {
    const auto working = clock_.start();
    std::vector<Findings> findings(frames);
    for (int i = 0; i < frames; ++i)
      findings[i] =
          batches_[batch].worker.run(work_.chain, &memory(batch)[i * work_.layout.bytes()]);
    return findings;
  }

  Seconds seconds() const override { return {clock_.seconds(), clock_.seconds()}; }

 private:
  struct Batch {
    PageBuffer frames;
    FrameWorker worker;
  };

  Work work_;
  std::vector<Batch> batches_;
  BusyClock clock_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Work& work) {
  return std::make_unique<CpuEngine>(work);
}

}  // namespace camtrig::image
