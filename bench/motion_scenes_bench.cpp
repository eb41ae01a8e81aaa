// Scores the motion rule at its defaults on every object under every disturbance and pair of
// them, beside two usual rules at their best settings. The rivals see the first round only.
// Then scores it on video that ffmpeg has compressed.
//
//     motion_scenes_bench [ROUNDS [SEED]]

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <opencv2/video/background_segm.hpp>
#include <random>

#include "capture/sim/simulator.hpp"
#include "tests/motion/rig.hpp"
#include "tests/motion/trials.hpp"

namespace camtrig {
namespace {

using Clip = std::vector<cv::Mat>;  ///< At 8 bits.

/// A rival's greatest scores before a clip's happening, and in the first three frames of it.
struct Peaks {
  double quiet = 0;
  double happening = std::numeric_limits<double>::infinity();
};

/// A rule at one setting but for its threshold, which is on a number of pixels.
struct Rival {
  std::string rule;
  std::function<std::vector<double>(const Clip&)> count;
  std::vector<Peaks> clips;
};

std::vector<double> changed_pixels(const Clip& clip, int levels, std::size_t lag) {
  std::vector<double> counts(clip.size());
  cv::Mat change;
  for (std::size_t frame = lag; frame < clip.size(); ++frame) {
    cv::absdiff(clip[frame], clip[frame - lag], change);
    counts[frame] = cv::countNonZero(change > levels);
  }
  return counts;
}

std::vector<double> mog2_foreground(const Clip& clip, double squared_sigmas) {
  const auto model = cv::createBackgroundSubtractorMOG2(500, squared_sigmas, false);
  std::vector<double> counts;
  cv::Mat foreground;
  for (const cv::Mat& frame : clip) {
    model->apply(frame, foreground);
    counts.push_back(cv::countNonZero(foreground));
  }
  return counts;
}

std::vector<Rival> make_rivals() {
  std::vector<Rival> rivals;
  for (const int levels : {5, 10, 15, 20, 30, 50})
    for (const std::size_t lag : {1, 3})
      rivals.push_back(
          {"changed pixels", [=](const Clip& clip) { return changed_pixels(clip, levels, lag); }});
  for (const double squared_sigmas : {16, 36, 100})
    rivals.push_back(
        {"MOG2", [=](const Clip& clip) { return mog2_foreground(clip, squared_sigmas); }});
  return rivals;
}

/// Unlike the motion rule, a rival is not judged on what it does after it has fired.
void show_rivals(const Scene& scene, std::vector<Rival>& rivals) {
  const std::vector<FrameNumber> truth = event_frames(scene, *scene.frames);
  Simulator simulator(scene);
  Clip clip(truth.empty() ? *scene.frames : truth[0] + 3);
  cv::Mat frame(scene.height, scene.width, scene.bits > 8 ? CV_16U : CV_8U);
  for (cv::Mat& converted : clip) {
    simulator.read({reinterpret_cast<std::byte*>(frame.data), simulator.info().layout.bytes()});
    frame.convertTo(converted, CV_8U, 255.0 / simulator.info().layout.full_scale());
  }
  for (Rival& rival : rivals) {
    const std::vector<double> counts = rival.count(clip);
    const auto start = truth.empty() ? counts.end() : counts.end() - 3;
    Peaks& peaks = rival.clips.emplace_back();
    peaks.quiet = *std::max_element(counts.begin() + test::epoch_frames(scene.fps), start);
    if (!truth.empty()) peaks.happening = *std::max_element(start, counts.end());
  }
}

std::ptrdiff_t right_at_best_threshold(const std::vector<Peaks>& clips) {
  std::ptrdiff_t best = 0;
  for (const Peaks& candidate : clips)
    best = std::max(best, std::ranges::count_if(clips, [&](const Peaks& clip) {
                      return clip.quiet <= candidate.quiet && clip.happening > candidate.quiet;
                    }));
  return best;
}

void score(std::string_view title, const std::vector<std::string>& conditions, int rounds,
           std::uint64_t& seed) {
  std::vector<Rival> rivals = make_rivals();
  std::vector<int> right(rounds);
  for (int round = 0; round < rounds; ++round) {
    for (const std::string& condition : conditions) {
      for (const std::string_view object : test::objects) {
        const std::string name = fmt::format("{}+{}", object, condition);
        const Scene scene = test::draw_trial(name, seed++);
        if (round == 0) show_rivals(scene, rivals);
        const std::vector<FrameNumber> events = test::watch(scene).events;
        if (test::is_right(scene, events))
          ++right[round];
        else
          fmt::print("  wrong: {}, {}: fired at [{}]\n", name, test::describe(scene),
                     fmt::join(events, " "));
      }
    }
  }
  std::map<std::string, std::ptrdiff_t> best;
  for (const Rival& rival : rivals)
    best[rival.rule] = std::max(best[rival.rule], right_at_best_threshold(rival.clips));
  const std::size_t clips = conditions.size() * test::objects.size();
  fmt::print("{}: of {} clips, motion gets {} right", title, clips, right[0]);
  for (const auto& [rule, count] : best) fmt::print(", {} {}", rule, count);
  fmt::print("; over all rounds motion gets {} of {}\n", std::reduce(right.begin(), right.end()),
             clips * rounds);
}

void score_video(const std::vector<std::string>& codec, int rounds, std::uint64_t& seed) {
  for (const char* light : {"still", "flicker"}) {
    fmt::print("{}, {}: right of {}:", fmt::join(codec, " "), light, rounds);
    for (const std::string_view object : test::objects) {
      int right = 0;
      for (int round = 0; round < rounds; ++round) {
        const Scene scene =
            test::draw_trial(fmt::format("{}+{}", object, light), seed++, round % 2 ? 1000 : 140);
        right += test::is_right(scene, test::events_through_codec(scene, codec));
      }
      fmt::print(" {} {}", object, right);
    }
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace camtrig

int main(int count, char** words) try {
  using namespace camtrig;
  const int rounds = count > 1 ? std::max(std::stoi(words[1]), 1) : 10;
  std::uint64_t seed = count > 2 ? std::stoull(words[2]) : std::random_device{}();
  cv::setNumThreads(1);
  fmt::print("first seed {}\n", seed);
  std::vector<std::string> singles(test::disturbances.begin(), test::disturbances.end());
  singles.emplace_back("still");
  score("one disturbance or none", singles, rounds, seed);
  score("two disturbances", test::disturbance_pairs(), rounds, seed);
  score("LED flicker", {"led"}, rounds, seed);
  score("simulated codec", {"compressed"}, rounds, seed);
  score_video({"-c:v", "libx264", "-crf", "23"}, rounds, seed);
  score_video({"-c:v", "mpeg4", "-q:v", "4"}, rounds, seed);
} catch (const std::exception& error) {
  std::fputs(fmt::format("{}\n", error.what()).c_str(), stderr);
  return 1;
}
