#include "gpu/lane.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace camtrig::gpu {
namespace {

/// Each piece of a frame works out the frame's gain again, so more than this only add work.
constexpr int max_score_warps = 1024;
constexpr int max_pieces = 256;

enum Lap : std::uint8_t { copy_start, copy_end, kernels_end, laps };

}  // namespace

Lane::Lane(const Workload& work)
    : work_(work),
      plan_(work.analysis.plan),
      rules_(plan_.measure_count),
      frames_(make_device_array<std::byte>(work.max_batch * Arena::slot_bytes(plan_.layout))),
      sums_(make_device_array<std::uint32_t>(std::size_t{1} * work.max_batch * plan_.size)),
      findings_(make_device_array<Finding>(work.max_batch * rules_)),
      piece_findings_(make_device_array<Finding>(max_score_warps * rules_)),
      pieces_done_(make_device_array<std::uint32_t>(work.max_batch * rules_)),
      slots_(make_mapped_array<Slot>(work.max_batch)),
      mailboxes_(make_mapped_array<FindingWords>(work.max_batch * rules_)),
      reports_(make_mapped_array<std::uint32_t>(std::size_t{1} * work.max_batch *
                                                work.analysis.report_size)),
      scoring_{.scorers = work.scorers.get(),
               .rules = rules_,
               .sums = sums_.get(),
               .sums_stride = static_cast<std::size_t>(plan_.size),
               .findings = findings_.get(),
               .mailboxes = mailboxes_.get(),
               .reports = reports_.get(),
               .report_size = static_cast<std::size_t>(work.analysis.report_size),
               .layout = plan_.layout,
               .piece_findings = piece_findings_.get(),
               .pieces_done = pieces_done_.get()},
      received_(work.max_batch * rules_) {
  *gate_signals_ = {};
  for (FindingWords& mailbox : std::span(mailboxes_.get(), received_.size()))
    mailbox.fill(not_arrived);
  for (int rule = 0; rule < rules_; ++rule) {
    max_parts_ = std::max(max_parts_, work.analysis.scorers[rule].parts());
    max_cells_ = std::max(max_cells_, work.analysis.scorers[rule].cells());
  }
  if (work.clock_start)
    for (int lap = 0; lap < laps; ++lap) stopwatch_.push_back(make_event(cudaEventDefault));
}

Lane::~Lane() {
  if (standing_by_) call(no_slot);
  cudaStreamSynchronize(stream_.get());
}

void Lane::measure_in_place(std::span<const Slot> slots) {
  Frames frames{work_.arena_on_device, Arena::slot_bytes(plan_.layout), nullptr,
                static_cast<int>(slots.size())};
  if (slots.size() == 1) {
    frames.base += slots[0] * frames.slot_bytes;
  } else {
    std::ranges::copy(slots, slots_.get());
    frames.slots = slots_.get();
  }
  begin_batch(slots.size());
  measure(frames);
}

void Lane::measure_copies(std::span<const Slot> slots, cudaStream_t copier) {
  begin_batch(slots.size());
  const std::size_t slot_bytes = Arena::slot_bytes(plan_.layout);
  timed_ = !stopwatch_.empty();
  if (timed_) check(cudaEventRecord(stopwatch_[copy_start].get(), copier), "time a copy");
  run_targets_.clear();
  run_sources_.clear();
  run_bytes_.clear();
  for (std::size_t first = 0, end = 1; first < slots.size(); first = end++) {
    while (end < slots.size() && slots[end] == slots[end - 1] + 1) ++end;
    run_targets_.push_back(frames_.get() + first * slot_bytes);
    run_sources_.push_back(work_.arena[slots[first]]);
    run_bytes_.push_back((end - first) * slot_bytes);
  }
  // One call for all runs: the card pauses some 3 µs between separate copies.
  cudaMemcpyAttributes in_order{.srcAccessOrder = cudaMemcpySrcAccessOrderStream,
                                .flags = cudaMemcpyFlagPreferOverlapWithCompute};

  std::size_t from_first = 0;
  check(cudaMemcpyBatchAsync(run_targets_.data(), run_sources_.data(), run_bytes_.data(),
                             run_bytes_.size(), &in_order, &from_first, 1, copier),
        "copy frames");
  if (timed_) check(cudaEventRecord(stopwatch_[copy_end].get(), copier), "time a copy");
  check(cudaEventRecord(copied_.get(), copier), "order its streams");
  await(copied_);
  measure({frames_.get(), slot_bytes, nullptr, static_cast<int>(slots.size())});
}

void Lane::stand_by() {
  standing_by_ = true;
  if (++ticket_ == 0) ++ticket_;
  measure({.base = work_.arena_on_device,
           .slot_bytes = Arena::slot_bytes(plan_.layout),
           .count = 1,
           .gate = {ticket_, gate_signals_.get(), gate_relay_.get()}});
  score({}, true);
}

void Lane::call(Slot slot) {
  std::atomic_ref(gate_signals_->call).store(gate_word(ticket_, slot), std::memory_order_release);
  standing_by_ = false;
  if (slot == no_slot) return;
  begin_batch(1);
  called_ = slot;
}

void Lane::begin_batch(std::size_t frames) {
  batch_ = static_cast<int>(frames);
  unlearnt_ = true;
  timed_ = false;
  arrived_ = 0;
  called_ = no_slot;
}

void Lane::measure(const Frames& frames) {
  measured_ = frames;
  if (rules_ == 0) return;
  launch_measure(plan_, shape_for(plan_, frames.count, work_.device), frames, sums_.get(),
                 stream_.get());
}

void Lane::follow(const Lane& earlier) {
  earlier.signal(handover_);
  await(handover_);
}

void Lane::signal(const Event& event) const {
  check(cudaEventRecord(event.get(), stream_.get()), "order its streams");
}

void Lane::await(const Event& event) const {
  check(cudaStreamWaitEvent(stream_.get(), event.get()), "order its streams");
}

void Lane::score(const EpochMarks& marks, bool straight_after_measure) {
  if (rules_ == 0) return;
  marks.passes_before([this](const LearningPass& pass) { run(pass); });
  const int pieces =
      std::clamp(max_score_warps / measured_.count, 1, std::min(max_parts_, max_pieces));
  const bool early = straight_after_measure && marks.primes == 0 && work_.scores_early;
  launch_score(scoring_, measured_, pieces, early, stream_.get());
}

void Lane::learn(const EpochMarks& marks) {
  const int frames = std::exchange(unlearnt_, false) ? batch_ : 0;
  marks.passes_after(frames, [this](const LearningPass& pass) { run(pass); });
  if (frames == 0) return;
  clear_counters(plan_, frames, sums_.get(), stream_.get());
  if (timed_) check(cudaEventRecord(stopwatch_[kernels_end].get(), stream_.get()), "time kernels");
}

void Lane::run(const LearningPass& pass) {
  if (max_cells_ == 0) return;

  launch_learn(scoring_, pass, batch_, learning_pieces(max_cells_), stream_.get());
}

std::optional<Results> Lane::results() {
  if (const Slot slot = called_;
      slot != no_slot && std::atomic_ref(gate_signals_->gave_up) == ticket_) {
    measure_in_place({&slot, 1});
    score({}, true);
  }
  for (; arrived_ < batch_ * rules_; ++arrived_)
    if (!take_finding(mailboxes_.get()[arrived_], received_[arrived_])) return std::nullopt;
  return Results{batch_, received_.data(), reports_.get()};
}

void Lane::check_health() const {
  if (const cudaError_t status = cudaStreamQuery(stream_.get()); status != cudaErrorNotReady)
    check(status, "analyse frames");
}

void Lane::wait() const { check(cudaStreamSynchronize(stream_.get()), "analyse frames"); }

std::optional<BatchTimes> Lane::times() const {
  if (!timed_) return std::nullopt;
  wait();
  const auto at = [this](Lap lap) { return seconds_between(work_.clock_start, stopwatch_[lap]); };
  return BatchTimes{at(copy_start), at(copy_end), at(kernels_end)};
}

}  // namespace camtrig::gpu
