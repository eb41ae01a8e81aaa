#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "processing/image/chain.hpp"
#include "processing/image/engine.hpp"
#include "processing/image/gaussian_taps.hpp"
#include "tests/analyser/backends.hpp"
#include "tests/image/scene.hpp"

namespace camtrig::test {
namespace {

using namespace image;
using cv::Mat;

struct Clip {
  int bits;
  std::vector<Mat> frames;
  std::vector<Findings> findings;

  int full_scale() const { return (1 << bits) - 1; }
};

/// From one pixel to several blocks, with a flat frame among them.
Clip random_clip(int bits) {
  const auto side = [] { return pick(1, pick(0, 3) ? 150 : 4); };
  const cv::Size size(side(), side());
  Clip clip{bits};
  for (int i = pick(1, 3); i > 0; --i) clip.frames.push_back(scene(size, bits, pick(0, 9999)));
  if (pick(0, 9) == 0) clip.frames[0] = pick(0, 255);
  return clip;
}

int any_depth() { return *rc::gen::element(8, 8, 12, 16); }
int any_size() { return 2 * pick(0, pick(0, 5) ? 5 : most_size / 2) + 1; }

Clip processed(EngineMaker make, const Clip& clip, const Settings& settings, Footage footage = {}) {
  const Mat& first = clip.frames[0];
  const FrameLayout layout = make_layout(first.cols, first.rows, footage.bits = clip.bits);
  const auto engine = make({make_chain(settings, footage), layout, std::ssize(clip.frames)});
  const std::span<std::byte> memory = engine->memory(0);
  const std::size_t room = memory.size() / layout.bytes();
  Clip result{clip.bits};
  for (std::size_t done = 0; done < clip.frames.size(); done += room) {
    const auto count = static_cast<int>(std::min(room, clip.frames.size() - done));
    Mat stack(first.rows * count, first.cols, first.type(), memory.data());
    cv::vconcat(&clip.frames[done], count, stack);
    std::ranges::move(engine->process(0, count), std::back_inserter(result.findings));
    for (int top = 0; top < stack.rows; top += first.rows)
      result.frames.push_back(stack.rowRange(top, top + first.rows).clone());
  }
  return result;
}

Mat as_float(const Mat& frame) { return cv::Mat_<float>(frame); }

class Image : public OnEachBackend {
 protected:
  static EngineMaker maker() {
#ifdef CAMTRIG_CUDA
    if (on_gpu()) return make_gpu_engine;
#endif
    return make_cpu_engine;
  }

  /// `expected(frame, result)` may give any type, and levels beyond the depth.
  static void agree(const Clip& clip, const Settings& settings, int tolerance, auto expected,
                    const Footage& footage = {}) {
    RC_LOG() << fmt::format("{} on {}x{} at {} bits\n", fmt::join(settings.ops, " "),
                            clip.frames[0].cols, clip.frames[0].rows, clip.bits);
    const Clip result = processed(maker(), clip, settings, footage);
    for (std::size_t i = 0; i < clip.frames.size(); ++i) {
      Mat wanted;
      expected(clip.frames[i], wanted);
      wanted.convertTo(wanted, clip.frames[i].type());
      RC_ASSERT(cv::norm(Mat(cv::min(wanted, clip.full_scale())), result.frames[i], cv::NORM_INF) <=
                tolerance);
    }
  }

  static Settings op(const std::string& name, auto... arguments) {
    return {.ops = {(name + ... + fmt::format(":{}", arguments))}};
  }
};

CAMTRIG_ON_EACH_BACKEND(Image);

TEST_P(Image, BlursAgreeWithOpenCv) {
  expect_property([] {
    const Clip clip = random_clip(any_depth());
    const int size = any_size();
    const double sigma = pick(0, 1) * pick(3, 90) / 10.0;
    agree(clip, op("gaussian", size, sigma), 0,
          [&](const Mat& in, Mat& out) { cv::GaussianBlur(in, out, {size, size}, sigma); });
    agree(clip, op("box", size), size > 5,
          [&](const Mat& in, Mat& out) { cv::blur(in, out, {size, size}); });
  });
}

void sorted_median(const Mat& in, Mat& out, int size) {
  Mat padded;
  cv::copyMakeBorder(in, padded, size / 2, size / 2, size / 2, size / 2, cv::BORDER_REPLICATE);
  cv::Mat_<int> medians(in.size());
  for (int y = 0; y < in.rows; ++y) {
    for (int x = 0; x < in.cols; ++x) {
      std::vector<int> window = padded({x, y, size, size}).clone().reshape(1, 1);
      std::ranges::nth_element(window, window.begin() + size * size / 2);
      medians(y, x) = window[size * size / 2];
    }
  }
  out = medians;
}

TEST_P(Image, AMedianIsTheMiddleOfItsSortedWindow) {
  expect_property([] {
    Clip clip = random_clip(any_depth());
    const int size = any_size();
    const int most_width = 1 + 300'000 / (size * size * clip.frames[0].rows);
    for (Mat& frame : clip.frames)
      frame = frame.colRange(0, std::min(frame.cols, most_width)).clone();
    agree(clip, op("median", size), 0,
          [&](const Mat& in, Mat& out) { sorted_median(in, out, size); });
  });
}

TEST_P(Image, WideMediansOfWordsAgreeWithOpenCvsOfBytes) {
  const Mat bytes = scene({203, 171}, 8, 1);
  for (const int size : {7, 9, 33, 127}) {
    Mat wanted;
    cv::medianBlur(bytes, wanted, size);
    for (const int gain : {1, 16, 257}) {
      const auto deepened = [&](const Mat& levels) { return Mat(cv::Mat_<ushort>(levels) * gain); };
      const Clip result = processed(maker(), {16, {deepened(bytes)}}, op("median", size));
      EXPECT_EQ(cv::norm(result.frames[0], deepened(wanted)), 0) << size << " " << gain;
    }
  }
}

TEST_P(Image, KernelsAgreeWithOpenCv) {
  expect_property([] {
    const Clip clip = random_clip(any_depth());
    cv::Mat_<double> kernel(pick(1, 7), pick(1, 7));
    cv::RNG(pick(0, 999)).fill(kernel, cv::RNG::UNIFORM, -1, 2);
    Settings settings = op("kernel", kernel.total(), 10);
    settings.kernel.emplace();
    for (int y = 0; y < kernel.rows; ++y) settings.kernel->push_back(kernel.row(y));
    agree(clip, settings, 1, [&](const Mat& in, Mat& out) {
      cv::filter2D(in, out, CV_64F, kernel / kernel.total(), {-1, -1}, 10);
    });
    agree(clip, op("sharpen"), 0, [](const Mat& in, Mat& out) {
      cv::Laplacian(in, out, CV_32F);
      out = as_float(in) - out;
    });
  });
}

TEST_P(Image, DerivativesAgreeWithOpenCv) {
  const auto sobel = [](const Mat& in, int dx) {
    Mat out;
    cv::Sobel(in, out, CV_64F, dx, 1 - dx);
    return Mat(cv::abs(out));
  };
  expect_property([&] {
    const Clip clip = random_clip(any_depth());
    agree(clip, op("sobel", "x"), 0, [&](const Mat& in, Mat& out) { out = sobel(in, 1); });
    agree(clip, op("sobel", "y"), 0, [&](const Mat& in, Mat& out) { out = sobel(in, 0); });
    agree(clip, op("sobel"), clip.bits > 8,
          [&](const Mat& in, Mat& out) { cv::magnitude(sobel(in, 1), sobel(in, 0), out); });
    agree(clip, op("laplacian"), 0, [](const Mat& in, Mat& out) {
      cv::Laplacian(in, out, CV_32F);
      out = cv::abs(out);
    });
  });
}

TEST_P(Image, ThresholdsAndMorphologyAgreeWithOpenCv) {
  expect_property([] {
    const Clip clip = random_clip(any_depth());
    const int top = clip.full_scale();
    const int level = pick(0, top);
    agree(clip, op("threshold", level), 0,
          [&](const Mat& in, Mat& out) { out = as_float(in > level) * top; });
    agree(clip, op("otsu"), 0,
          [&](const Mat& in, Mat& out) { cv::threshold(in, out, 0, top, cv::THRESH_OTSU); });
    const int size = any_size();
    const auto [name, kind] = *rc::gen::element<std::pair<std::string, int>>(
        std::pair("erode", cv::MORPH_ERODE), std::pair("dilate", cv::MORPH_DILATE),
        std::pair("open", cv::MORPH_OPEN), std::pair("close", cv::MORPH_CLOSE));
    agree(clip, op(name, size), 0, [&, kind = kind](const Mat& in, Mat& out) {
      cv::morphologyEx(in, out, kind, cv::getStructuringElement(cv::MORPH_RECT, {size, size}));
    });
  });
}

/// OpenCV has these for bytes only, so deeper frames hold a byte's levels, shifted up by `shift`.
TEST_P(Image, CannyAdaptiveAndEqualiseAgreeWithOpenCvAtAnyDepth) {
  const auto agree_deeper = [](Clip clip, int bits, int shift, const Settings& settings,
                               auto on_bytes) {
    clip.bits = bits;
    for (Mat& frame : clip.frames) frame.convertTo(frame, bits > 8 ? CV_16U : CV_8U, 1 << shift);
    agree(clip, settings, 0, [&](const Mat& in, Mat& out) {
      on_bytes(Mat(cv::Mat_<uchar>(as_float(in) / (1 << shift))), out);
      out = as_float(out) * clip.full_scale();
    });
  };
  expect_property([&] {
    const Clip clip = random_clip(8);
    const int bits = any_depth();
    const int shift = bits - 8;
    const int low = pick(0, 150);
    const int high = low + pick(0, 300);
    agree_deeper(clip, bits, shift, op("canny", low << shift, high << shift),
                 [&](const Mat& in, Mat& out) { cv::Canny(in, out, low, high); });
    const int size = 2 * pick(1, 20) + 1;
    const int offset = pick(-9, 9);
    agree_deeper(clip, bits, 0, op("adaptive", size, offset), [&](const Mat& in, Mat& out) {
      cv::adaptiveThreshold(in, out, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, size,
                            offset);
    });

    agree(clip, op("equalize"), 0, [](const Mat& in, Mat& out) { cv::equalizeHist(in, out); });
    Clip deep{16, {Mat(cv::Mat_<ushort>(clip.frames[0]) * 257)}};
    agree(deep, op("equalise"), 129, [&](const Mat& /*in*/, Mat& out) {
      cv::equalizeHist(clip.frames[0], out);
      out = as_float(out) * 257;
    });
  });
}

TEST_P(Image, DarkAndFlatUndoAnUnevenSensor) {
  expect_property([] {
    const int bits = any_depth();
    const cv::Size size(pick(1, 99), pick(1, 99));
    const Mat truth = as_float(scene(size, bits, 1)) / 2;
    const Mat dark = as_float(scene(size, 8, 2)) / 10;
    Mat gain = as_float(scene(size, 8, 3)) / 400 + 0.8;
    gain /= cv::mean(gain)[0];
    const auto mean_of = [&](const std::filesystem::path& path) -> std::vector<float> {
      return Mat(path == "dark" ? dark : Mat(dark + 100 * gain)).reshape(1, 1);
    };
    Clip clip{bits, {Mat()}};
    Mat(truth.mul(gain) + dark).convertTo(clip.frames[0], bits > 8 ? CV_16U : CV_8U);
    agree(clip, {.ops = {"dark", "flat"}, .dark = "dark", .flat = "flat"}, 2,
          [&](const Mat& /*in*/, Mat& out) { out = truth.clone(); }, {.mean_of = mean_of});
  });
}

/// By flooding from each pixel in reading order. It clears the small ones in `frame`.
std::vector<Component> plain_components(Mat& frame, int least_area) {
  std::vector<Component> found;
  Mat left = frame > 0;
  for (int place = 0; place < frame.size().area(); ++place) {
    if (left.data[place] == 0) continue;
    cv::Rect box;
    const int area =
        cv::floodFill(left, {place % frame.cols, place / frame.cols}, 1, &box, 0, 0, 8);
    const Mat own = left(box) == 1;
    const cv::Moments sums = cv::moments(own, true);
    left(box).setTo(0, own);
    if (area < least_area)
      frame(box).setTo(0, own);
    else
      found.push_back({place, box.x, box.br().x - 1, box.br().y - 1, area,
                       std::llround(sums.m10) + 1ULL * area * box.x,
                       std::llround(sums.m01) + 1ULL * area * box.y});
  }
  return found;
}

TEST_P(Image, ComponentsAndExtremesAreThoseOfPlainSearches) {
  expect_property([] {
    Clip clip = random_clip(any_depth());
    for (Mat& frame : clip.frames) frame -= pick(0, clip.full_scale() * 3 / 4);
    const int least_area = pick(1, 4);
    const Clip result =
        processed(maker(), clip, {.ops = {"minmax", op("components", least_area).ops[0]}});
    for (std::size_t i = 0; i < clip.frames.size(); ++i) {
      const std::vector<int> levels = clip.frames[i].reshape(1, 1);
      const auto min = std::ranges::min_element(levels);
      const auto max = std::ranges::max_element(levels);
      const auto place = [&](auto found) { return static_cast<int>(found - levels.begin()); };
      RC_ASSERT(result.findings[i].extremes == (Extremes{*min, place(min), *max, place(max)}));
      RC_ASSERT(result.findings[i].components == plain_components(clip.frames[i], least_area));
      RC_ASSERT(cv::norm(result.frames[i], clip.frames[i]) == 0);
    }
  });
}

TEST_P(Image, ALongChainOverALargeBatchEqualsItsStepsFrameByFrame) {
  const std::vector<std::string> ops{"median:3", "gaussian:7", "equalise",     "minmax", "sharpen",
                                     "canny",    "close:5",    "components:9", "box:3",  "otsu"};
  for (const int bits : {8, 16}) {
    Clip clip{bits};
    for (int i = 0; i < 8; ++i) clip.frames.push_back(scene({1280, 1024}, bits, i));
    const Clip result = processed(maker(), clip, {.ops = ops});
    for (const int i : {0, 4, 7}) {
      Clip one{bits, {clip.frames[i]}};
      for (const std::string& step : ops) {
        one = processed(make_cpu_engine, one, {.ops = {step}});
        if (step == "components:9") {
          EXPECT_TRUE(one.findings[0].components == result.findings[i].components);
        }
      }
      EXPECT_EQ(cv::norm(one.frames[0], result.frames[i]), 0);
      EXPECT_GT(result.findings[i].components.size(), 10);
    }
  }
}

TEST(GaussianTaps, AreOpenCvs) {
  expect_property([] {
    const int bits = pick(1, 2) * 8;
    const Gaussian blur{any_size(), pick(0, 1) * pick(3, 200) / 10.0};
    const Mat row = scene({300, 1}, bits, pick(0, 999));
    Mat blurred;
    cv::GaussianBlur(row, blurred, {blur.size, blur.size}, blur.sigma);
    const std::vector<int> levels = row;
    const std::vector<int> wanted = blurred;
    const std::vector<std::uint32_t> taps = gaussian_taps(blur, bits);
    for (int x = 0; x + blur.size <= row.cols; ++x) {
      const long sum = std::inner_product(taps.begin(), taps.end(), &levels[x], 1L << (bits - 1));
      RC_ASSERT(sum / (1L << bits) == wanted[x + blur.size / 2]);
    }
  });
}

}  // namespace
}  // namespace camtrig::test
