#include "gpu/gpu_analyser.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <utility>

#include "gpu/lane.hpp"

namespace camtrig::gpu {
namespace {

int knob(const char* n, int d) {
  const char* v = getenv(n);
  return v ? atoi(v) : d;
}
/// Long enough a copy that the gap before the next is under 1% of it.
const std::size_t max_batch_bytes = knob("K_BATCH", 32) << 20;
/// Setting up a copy takes longer than reading so few bytes in place.
const std::size_t least_copy_bytes = knob("K_RUN", 256) << 10;
/// Asking the driver is slow beside looking at a mailbox, so it is done only this seldom.
constexpr unsigned polls_per_health_check = 1 << 14;

int batch_limit(const Plan& plan, int wanted) {
  const std::size_t frame_bytes =
      std::max(plan.layout.bytes(), plan.size * sizeof(std::uint32_t) * 8);
  return static_cast<int>(std::clamp<std::size_t>(max_batch_bytes / frame_bytes, 1, wanted));
}

std::size_t count_runs(std::span<const Slot> slots) {
  std::size_t runs = 1;
  for (std::size_t i = 1; i < slots.size(); ++i) runs += slots[i] != slots[i - 1] + 1;
  return runs;
}

/// Deals batches to the lanes in turn. Copying and measuring overlap freely; scoring and learning
/// pass from lane to lane in frame order.
class GpuAnalyser final : public Analyser {
 public:
  GpuAnalyser(const Arena& arena, const Analysis& analysis, const AnalyserOptions& options)
      : work_{arena,
              on_device(arena.bytes().data()),
              current_device(),
              analysis,
              make_device_array<Scorer>(analysis.scorers.size()),
              batch_limit(analysis.plan, options.max_batch)},
        timeline_(options.timeline) {
    prepare_measure(analysis.plan.layout.packing, work_.device);
    prepare_scoring();
    for (Scorer& scorer : work_.analysis.scorers)
      scorer.attach(
          backgrounds_.emplace_back(make_device_array<std::byte>(scorer.background_bytes())).get());
    copy_now(work_.scorers.get(), work_.analysis.scorers.data(),
             analysis.scorers.size() * sizeof(Scorer));
    if (timeline_ != nullptr) {
      work_.clock_start = make_event(cudaEventDefault);
      check(cudaEventRecord(work_.clock_start.get(), copier_.get()), "read its clock");
    }
    for (int i = 0; i < options.streams; ++i) lanes_.emplace_back(work_);
  }

  int room() const override { return in_flight_ < lanes_.size() ? work_.max_batch : 0; }

  void submit(std::span<const Slot> slots, const EpochMarks& marks) override {
    catch_up();
    if (slots.empty()) return lanes_[newest_].learn(marks);

    // An idle card stays on its lane, which then waits for no other.
    const bool idle = in_flight_++ == 0;
    const Lane& earlier = lanes_[newest_];
    if (!idle) newest_ = (newest_ + 1) % lanes_.size();
    Lane& lane = lanes_[newest_];

    const bool lone = idle && slots.size() == 1;
    const bool scattered =
        slots.size() * work_.analysis.plan.layout.bytes() < count_runs(slots) * least_copy_bytes;
    static const bool shared_copier = knob("K_COPIER", 1), pdl = knob("K_PDL", 1);
    if (lone || scattered) {
      lane.measure_in_place(slots);
    } else {
      lane.measure_copies(slots, shared_copier ? copier_.get() : nullptr);
    }
    if (!idle) lane.follow(earlier);
    lane.score(marks, idle && pdl);
    // A lone frame's verdict is due sooner than its learning could be launched.
    unlearnt_ = marks;
    if (!lone) catch_up();
  }

  std::optional<Results> collect() override {
    if (in_flight_ == 0) {
      catch_up();
      return std::nullopt;
    }
    Lane& oldest = lanes_[(newest_ + lanes_.size() + 1 - in_flight_) % lanes_.size()];
    const std::optional<Results> results = oldest.results();
    if (!results) {
      if (++polls_ % polls_per_health_check == 0) oldest.check_health();
      return std::nullopt;
    }
    polls_ = 0;
    --in_flight_;
    if (const auto times = oldest.times()) timeline_->push_back(*times);
    return results;
  }

  Checkpoint checkpoint() override {
    catch_up();
    lanes_[newest_].wait();
    Checkpoint saved;
    for (std::size_t rule = 0; rule < backgrounds_.size(); ++rule) {
      auto& block = saved.emplace_back(work_.analysis.scorers[rule].background_bytes());
      copy_now(block.data(), backgrounds_[rule].get(), block.size());
    }
    return saved;
  }

  void restore(const Checkpoint& saved) override {
    catch_up();
    lanes_[newest_].wait();
    for (std::size_t rule = 0; rule < backgrounds_.size(); ++rule)
      copy_now(backgrounds_[rule].get(), saved[rule].data(), saved[rule].size());
  }

 private:
  void catch_up() {
    if (unlearnt_) lanes_[newest_].learn(*std::exchange(unlearnt_, std::nullopt));
  }

  void copy_now(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, copier_.get()), "copy a background");
    check(cudaStreamSynchronize(copier_.get()), "copy a background");
  }

  Workload work_;
  std::vector<BatchTimes>* timeline_;
  std::vector<DeviceArray<std::byte>> backgrounds_;
  Stream copier_ = make_stream();
  std::deque<Lane> lanes_;
  std::size_t newest_ = 0;
  std::size_t in_flight_ = 0;
  std::optional<EpochMarks> unlearnt_;
  unsigned polls_ = 0;
};

}  // namespace

std::string card_name() { return current_device().name; }

std::shared_ptr<void> pin_arena(const Arena& arena) { return pin(arena.bytes()); }

std::unique_ptr<Analyser> make_analyser(const Arena& arena, const Analysis& analysis,
                                        const AnalyserOptions& options) {
  return std::make_unique<GpuAnalyser>(arena, analysis, options);
}

}  // namespace camtrig::gpu
