#include <mutex>

#include "formats/samples.hpp"
#include "processing/image/gpu/card_chain.hpp"
#include "processing/sdk/stopwatch.hpp"

namespace camtrig::image {
namespace {

/// A batch goes in pieces, so that one comes in and one goes out while another is worked on. A
/// piece is enough to fill a large card, and stays in its cache.
constexpr int piece_pixels = 4 << 20;
constexpr std::int64_t most_piece_frames = 256;
/// Enough that little of a batch's time goes on the first copy in and the last copy out.
constexpr std::int64_t batch_bytes = 48 << 20;
/// One is read, one is on the card and one is saved.
constexpr std::int64_t most_batches = 3;

class GpuEngine : public Engine {
 public:
  explicit GpuEngine(const Work& work)
      : frame_bytes_(work.layout.bytes()),
        piece_frames_(std::clamp<std::int64_t>(piece_pixels / pixel_count(work.layout), 1,
                                               std::min(most_piece_frames, work.frames))),
        batch_frames_(std::clamp<std::int64_t>(batch_bytes / frame_bytes_, 1,
                                               std::min(16 * most_piece_frames, work.frames))),
        chain_(work) {
    while (pieces_.size() * piece_frames_ < batch_frames_)
      pieces_.push_back({gpu::make_device_array<std::byte>(piece_frames_ * frame_bytes_),
                         gpu::make_device_array<std::byte>(piece_frames_ * frame_bytes_)});
    while (batches() < most_batches && batches() * batch_frames_ < work.frames + 0UL)
      memory_.push_back(gpu::make_mapped_array<std::byte>(batch_frames_ * frame_bytes_));
    warm_up();
  }

  int batches() const final { return static_cast<int>(memory_.size()); }
  std::span<std::byte> memory(int batch) const override {
    return {memory_[batch].get(), batch_frames_ * frame_bytes_};
  }
  Seconds seconds() const override { return seconds_; }

  std::vector<Findings> process(int batch, int frame_count) override {
    const std::lock_guard one_at_a_time(mutex_);
    const stage::Stopwatch watch;
    const std::span<std::byte> frames = memory(batch).first(frame_count * frame_bytes_);
    std::vector<Findings> findings(frame_count);
    const std::size_t count = (findings.size() + piece_frames_ - 1) / piece_frames_;
    const auto part = [&]<class T>(std::span<T> all, std::size_t piece, std::size_t unit) {
      const std::span<T> rest = all.subspan(piece * piece_frames_ * unit);
      return rest.first(std::min(rest.size(), piece_frames_ * unit));
    };

    for (std::size_t i = 0; i < count; ++i) {
      const auto pixels = part(frames, i, frame_bytes_);
      copy(pixels.data(), pieces_[i].frames.get(), pixels.size(), uploads_);
      record(pieces_[i].arrived, uploads_);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Piece& piece = pieces_[i];
      await(piece.arrived, work_);
      record(piece.started, work_);
      const std::byte* done = chain_.run(piece.frames.get(), piece.spare.get(),
                                         part(std::span(findings), i, 1), work_.get());
      record(piece.ended, work_);
      await(piece.ended, downloads_);
      const auto pixels = part(frames, i, frame_bytes_);
      copy(done, pixels.data(), pixels.size(), downloads_);
    }
    gpu::check(cudaStreamSynchronize(downloads_.get()), "process the frames");
    seconds_.with_transfers += watch.seconds();
    for (const Piece& piece : std::span(pieces_).first(count))
      seconds_.compute += gpu::seconds_between(piece.started, piece.ended);
    return findings;
  }

 private:
  struct Piece {
    gpu::DeviceArray<std::byte> frames;
    gpu::DeviceArray<std::byte> spare;
    gpu::Event arrived = gpu::make_event();
    gpu::Event started = gpu::make_event(cudaEventDefault);
    gpu::Event ended = gpu::make_event(cudaEventDefault);
  };

  /// Loading the kernels and allocating their memory is no part of the chain's time.
  void warm_up() {
    std::vector<Findings> findings(piece_frames_);
    chain_.run(pieces_[0].frames.get(), pieces_[0].spare.get(), findings, work_.get());
    gpu::check(cudaStreamSynchronize(work_.get()), "start the image operations");
  }

  static void copy(const std::byte* from, std::byte* to, std::size_t bytes, const gpu::Stream& on) {
    gpu::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, on.get()), "copy frames");
  }
  static void record(const gpu::Event& event, const gpu::Stream& on) {
    gpu::check(cudaEventRecord(event.get(), on.get()), "order its work");
  }
  static void await(const gpu::Event& event, const gpu::Stream& on) {
    gpu::check(cudaStreamWaitEvent(on.get(), event.get()), "order its work");
  }

  std::size_t frame_bytes_;
  std::size_t piece_frames_;
  std::size_t batch_frames_;
  std::mutex mutex_;
  Seconds seconds_;
  CardChain chain_;
  std::vector<Piece> pieces_;
  std::vector<gpu::MappedArray<std::byte>> memory_;
  gpu::Stream uploads_ = gpu::make_stream();
  gpu::Stream work_ = gpu::make_stream();
  gpu::Stream downloads_ = gpu::make_stream();
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const Work& work) {
  return std::make_unique<GpuEngine>(work);
}

}  // namespace camtrig::image
