#include "gpu/gpu_analyser.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "gpu/backups.hpp"
#include "gpu/lane.hpp"

namespace camtrig::gpu {
namespace {

/// Long enough a copy that the gap before the next is under 1% of it.
constexpr std::size_t max_batch_bytes = 32 << 20;
/// Setting up a copy takes longer than reading so few bytes in place.
constexpr std::size_t least_copy_bytes = 32 << 10;
/// Asking the driver is slow beside looking at a mailbox, so it is done only this seldom.
constexpr unsigned polls_per_health_check = 1 << 14;

int batch_limit(const Analysis& analysis, int wanted) {
  // Sums and reports get an eighth of the room that pixels get.
  const std::size_t words = analysis.plan.size + analysis.report_size;
  const std::size_t frame_bytes =
      std::max(analysis.plan.layout.bytes(), 8 * words * sizeof(std::uint32_t));
  return static_cast<int>(std::clamp<std::size_t>(max_batch_bytes / frame_bytes, 1, wanted));
}

std::size_t count_runs(std::span<const Slot> slots) {
  std::size_t runs = 1;
  for (std::size_t i = 1; i < slots.size(); ++i) runs += slots[i] != slots[i - 1] + 1;
  return runs;
}

/// All cameras queue their copies on one stream. Of several, the card would serve a busy one for as
/// long as it had work, and leave longer gaps between copies.
cudaStream_t shared_copier() {
  static cudaStream_t stream = make_stream().release();
  return stream;
}

/// Deals batches to the lanes in turn. Copying and measuring overlap freely, and so does scoring
/// within an epoch; learning passes from lane to lane in frame order.
class GpuAnalyser final : public FallibleAnalyser {
 public:
  GpuAnalyser(const Arena& arena, const Analysis& analysis, const AnalyserOptions& options)
      : work_{arena,
              on_device(arena.bytes().data()),
              current_device(),
              analysis,
              make_device_array<Scorer>(analysis.scorers.size()),
              batch_limit(analysis, options.max_batch),
              prepare_scoring()},
        timeline_(options.timeline),
        reads_in_place_(std::ranges::none_of(analysis.scorers, &Scorer::reads_pixels)),
        // Kernels that wait for a larger frame would fill the card, to save little of its time.
        can_stand_by_(reads_in_place_ && !analysis.scorers.empty() &&
                      leaves_room(analysis.plan, 1, work_.device)) {
    prepare_measure(analysis.plan.layout.packing, work_.device);
    for (int rule = 0; rule < analysis.plan.measure_count; ++rule) {
      const Mask& mask = analysis.masks[rule];
      backgrounds_.push_back(
          make_device_array<std::byte>(analysis.scorers[rule].background_bytes()));
      masks_.push_back(mask.empty() ? nullptr : make_device_array<Coverage>(mask.size()));
      copy_now(masks_.back().get(), mask.data(), mask.size() * sizeof(Coverage));
    }
    attach();
    if (timeline_ != nullptr) {
      work_.clock_start = make_event(cudaEventDefault);
      check(cudaEventRecord(work_.clock_start.get(), copier_), "read its clock");
    }
    for (int i = 0; i < options.streams; ++i) lanes_.emplace_back(work_);
  }

  int room() const override {
    // Nothing may follow a frame that might have to be launched again.
    if (in_flight_ > 0 && lanes_[newest_].was_called()) return 0;
    return in_flight_ < lanes_.size() ? work_.max_batch : 0;
  }

  void submit(std::span<const Slot> slots, const EpochMarks& marks) override {
    const bool idle = in_flight_ == 0;
    const bool lone = idle && slots.size() == 1;
    if (lone && marks.primes == 0 && newest().is_standing_by()) {
      newest().call(slots[0]);
    } else {
      settle();
      if (slots.empty()) return learn(marks);
      launch(slots, marks, idle);
    }
    ++in_flight_;
    // A lone frame's verdict is due sooner than its learning could be launched.
    unlearnt_ = marks;
    if (!lone) settle();
  }

  void expect_frame(bool soon) override {
    if (soon && newest().is_standing_by()) return;
    settle();
    if (soon && can_stand_by_) newest().stand_by();
  }

  std::optional<Results> collect() override {
    if (in_flight_ == 0) {
      if (unlearnt_) settle();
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

  void retune(const Analysis& next) override {
    settle();
    newest().wait();
    work_.analysis.plan = next.plan;
    work_.analysis.scorers = next.scorers;
    attach();
  }

  Checkpoint checkpoint() override {
    Checkpoint saved(backgrounds_.size());
    for (std::size_t rule = 0; rule < saved.size(); ++rule) saved[rule] = background(rule);
    return saved;
  }

  std::vector<std::byte> background(std::size_t rule) override {
    if (rule >= backgrounds_.size()) return {};
    settle();
    newest().wait();
    std::vector<std::byte> block(work_.analysis.scorers[rule].background_bytes());
    copy_now(block.data(), backgrounds_[rule].get(), block.size());
    return block;
  }

  void restore(const Checkpoint& saved) override {
    settle();
    newest().wait();
    for (std::size_t rule = 0; rule < backgrounds_.size(); ++rule)
      copy_now(backgrounds_[rule].get(), saved[rule].data(), saved[rule].size());
  }

  void start_backup() override {
    backup_wanted_ = true;
    // A lone frame's learning is still to be launched, and the backup with it.
    if (!unlearnt_) settle();
  }

  bool finish_backup() override {
    if (backup_wanted_) settle();
    return backups_.finish();
  }

  Checkpoint last_backup() const override { return backups_.last(); }

 private:
  Lane& newest() { return lanes_[newest_]; }

  void attach() {
    Analysis& analysis = work_.analysis;
    for (int rule = 0; rule < analysis.plan.measure_count; ++rule)
      analysis.attach(rule, backgrounds_[rule].get(), masks_[rule].get());
    copy_now(work_.scorers.get(), analysis.scorers.data(),
             analysis.scorers.size() * sizeof(Scorer));
  }

  void launch(std::span<const Slot> slots, const EpochMarks& marks, bool idle) {
    // An idle card stays on its lane, which then waits for no other.
    const Lane& earlier = newest();
    if (!idle) newest_ = (newest_ + 1) % lanes_.size();
    const bool few_bytes =
        slots.size() * work_.analysis.plan.layout.bytes() < count_runs(slots) * least_copy_bytes;
    if (reads_in_place_ && (few_bytes || (idle && slots.size() == 1))) {
      newest().measure_in_place(slots);
    } else {
      newest().measure_copies(slots, copier_);
    }
    if (!idle && marks.primes != 0) newest().follow(earlier);
    if (!idle) newest().await(background_changed_);
    newest().score(marks, idle);
    if (!idle) newest().follow(earlier);
  }

  /// Leaves no kernel waiting at the gate, and no learning or backup unlaunched.
  void settle() {
    if (newest().is_standing_by()) newest().call(no_slot);
    if (unlearnt_) learn(*std::exchange(unlearnt_, std::nullopt));
    if (std::exchange(backup_wanted_, false)) backups_.start(backgrounds_, newest().stream());
  }

  void learn(const EpochMarks& marks) {
    newest().learn(marks);
    if (marks.primes != 0 || marks.ends_an_epoch()) newest().signal(background_changed_);
  }

  void copy_now(void* to, const void* from, std::size_t bytes) {
    if (bytes == 0) return;
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, copier_), "copy a background");
    check(cudaStreamSynchronize(copier_), "copy a background");
  }

  Workload work_;
  std::vector<BatchTimes>* timeline_;
  bool reads_in_place_;  ///< Going back to single pixels over the link would cost more than a copy.
  bool can_stand_by_;
  std::vector<DeviceArray<std::byte>> backgrounds_;
  std::vector<DeviceArray<Coverage>> masks_;
  cudaStream_t copier_ = shared_copier();
  Event background_changed_ = make_event();
  Backups backups_{work_.analysis};
  bool backup_wanted_ = false;
  std::deque<Lane> lanes_;
  std::size_t newest_ = 0;
  std::size_t in_flight_ = 0;
  std::optional<EpochMarks> unlearnt_;
  unsigned polls_ = 0;
};

}  // namespace

std::string card_name() { return current_device().name; }

std::shared_ptr<void> pin_arena(const Arena& arena) { return pin(arena.bytes()); }

std::unique_ptr<FallibleAnalyser> make_analyser(const Arena& arena, const Analysis& analysis,
                                                const AnalyserOptions& options) {
  return std::make_unique<GpuAnalyser>(arena, analysis, options);
}

}  // namespace camtrig::gpu
