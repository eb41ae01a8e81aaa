#pragma once

#include <span>
#include <vector>

#include "gpu/gpu_analyser.hpp"
#include "gpu/kernels.hpp"
#include "gpu/runtime/owners.hpp"

namespace camtrig::gpu {

/// What the lanes of one analyser share.
struct Workload {
  const Arena& arena;
  const std::byte* arena_on_device;
  Device device;
  Analysis analysis;
  DeviceArray<Scorer> scorers;
  int max_batch;
  bool scores_early;  ///< Whether scoring may start, and wait inside, while measuring still runs.
  Event clock_start;  ///< Only if batches are timed.
};

/// A stream, and the memory for the one batch that it has in flight. Calls only enqueue work.
class Lane {
 public:
  explicit Lane(const Workload& work);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  /// Reads the frames from pinned memory, which is quickest for a lone or scattered frame.
  void measure_in_place(std::span<const Slot> slots);
  /// Copies each run of neighbouring slots first, which is quickest for many bytes.
  void measure_copies(std::span<const Slot> slots, cudaStream_t copier);

  /// Launches the kernels for one frame ahead of it, to wait at the gate.
  void stand_by();
  bool is_standing_by() const { return standing_by_; }
  /// Has them measure and score a frame or, with `no_slot`, sends them away.
  void call(Slot slot);
  /// Whether its batch went through the gate. `results` launches it again if they had given up.
  bool was_called() const { return called_ != no_slot; }

  /// Holds back what follows until all that `earlier` has been given is done.
  void follow(const Lane& earlier);
  /// The same in two halves: `await` holds back what follows until the latest `signal` is reached.
  void signal(const Event& event) const;
  void await(const Event& event) const;
  void score(const EpochMarks& marks, bool straight_after_measure);
  /// Also readies the lane for its next batch.
  void learn(const EpochMarks& marks);

  /// The batch's results, once they have all arrived.
  std::optional<Results> results();
  /// Throws Error if the card has failed.
  void check_health() const;
  void wait() const;
  cudaStream_t stream() const { return stream_.get(); }
  /// Of the batch just collected, if it was copied and timed.
  std::optional<BatchTimes> times() const;

 private:
  void measure(const Frames& frames);
  void begin_batch(std::size_t frames);
  void run(const LearningPass& pass);

  const Workload& work_;
  const Plan& plan_;
  int rules_;
  int max_parts_ = 1;
  int max_cells_ = 0;
  Stream stream_ = make_stream();
  Event handover_ = make_event();
  Event copied_ = make_event();
  std::vector<Event> stopwatch_;

  DeviceArray<std::byte> frames_;
  DeviceArray<std::uint32_t> sums_;
  DeviceArray<Finding> findings_;
  DeviceArray<Finding> piece_findings_;
  DeviceArray<std::uint32_t> pieces_done_;
  MappedArray<Slot> slots_;
  MappedArray<FindingWords> mailboxes_;
  MappedArray<std::uint32_t> reports_;
  MappedArray<GateSignals> gate_signals_ = make_mapped_array<GateSignals>(1);
  DeviceArray<GateRelay> gate_relay_ = make_device_array<GateRelay>(1);
  Scoring scoring_;

  std::uint32_t ticket_ = 0;
  bool standing_by_ = false;
  Slot called_ = no_slot;  ///< The batch's frame, if it went through the gate.

  std::vector<void*> run_targets_;
  std::vector<const void*> run_sources_;
  std::vector<std::size_t> run_bytes_;

  Frames measured_;
  int batch_ = 0;
  bool unlearnt_ = false;
  bool timed_ = false;
  int arrived_ = 0;
  std::vector<Finding> received_;
};

}  // namespace camtrig::gpu
