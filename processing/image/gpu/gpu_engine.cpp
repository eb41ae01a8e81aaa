#include "formats/samples.hpp"
#include "processing/image/gpu/card_chain.hpp"
#include "processing/sdk/stopwatch.hpp"

namespace camtrig::image {
namespace {

/// A batch goes in pieces, so that one comes in and one goes out while another is worked on. A
/// piece is enough to fill a large card, and stays in its cache.
constexpr int piece_pixels = 4 << 20;
constexpr std::size_t most_piece_frames = 256;

class GpuEngine : public Engine {
 public:
  explicit GpuEngine(Work work)
      : frame_bytes_(work.layout.bytes()),
        piece_frames_(
            std::clamp<std::size_t>(piece_pixels / pixel_count(work.layout), 1, most_piece_frames)),
        chain_(std::move(work)) {}

  std::span<std::byte> allocate(int frames) override {
    const bool is_first = pieces_.empty();
    while (pieces_.size() * piece_frames_ < frames + 0UL)
      pieces_.push_back({gpu::make_device_array<std::byte>(piece_frames_ * frame_bytes_),
                         gpu::make_device_array<std::byte>(piece_frames_ * frame_bytes_)});
    if (is_first) warm_up();
    const std::size_t bytes = frames * frame_bytes_;
    return {memory_.emplace_back(gpu::make_mapped_array<std::byte>(bytes)).get(), bytes};
  }

  Result process(std::span<std::byte> frames) override {
    const stage::Stopwatch watch;
    Result result{std::vector<Findings>(frames.size() / frame_bytes_)};
    const std::size_t count = (result.findings.size() + piece_frames_ - 1) / piece_frames_;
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
                                         part(std::span(result.findings), i, 1), work_.get());
      record(piece.ended, work_);
      await(piece.ended, downloads_);
      const auto pixels = part(frames, i, frame_bytes_);
      copy(done, pixels.data(), pixels.size(), downloads_);
    }
    gpu::check(cudaStreamSynchronize(downloads_.get()), "process the frames");
    result.with_transfers_seconds = watch.seconds();
    for (const Piece& piece : std::span(pieces_).first(count))
      result.compute_seconds += gpu::seconds_between(piece.started, piece.ended);
    return result;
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
  CardChain chain_;
  std::vector<Piece> pieces_;
  std::vector<gpu::MappedArray<std::byte>> memory_;
  gpu::Stream uploads_ = gpu::make_stream();
  gpu::Stream work_ = gpu::make_stream();
  gpu::Stream downloads_ = gpu::make_stream();
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(Work work) {
  return std::make_unique<GpuEngine>(std::move(work));
}

}  // namespace camtrig::image
