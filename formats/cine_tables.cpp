#include "formats/cine_tables.hpp"

#include <algorithm>

#include "formats/cine_header.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig::cine {
namespace {

constexpr std::int64_t batch = 4096;
constexpr std::uint64_t times_at = our_header_bytes + sizeof(BlockHead);

std::uint64_t exposures_at(std::int64_t frames) {
  return times_at + 8 * frames + sizeof(BlockHead);
}

template <class T>
void write_entries(const File& file, std::uint64_t table_at, std::int64_t first,
                   const std::vector<T>& entries) {
  file.write_at(table_at + sizeof(T) * first, std::as_bytes(std::span(entries)));
}

void write_block_head(const File& file, std::uint64_t table_at, std::uint16_t tag,
                      std::uint64_t table_bytes) {
  const BlockHead head{static_cast<std::uint32_t>(sizeof head + table_bytes), tag,
                       tag != exposures_tag};
  file.write_at(table_at - sizeof head, bytes_of(head));
}

}  // namespace

std::uint64_t Tables::offsets_at(std::int64_t frames) { return exposures_at(frames) + 4 * frames; }

std::uint64_t Tables::end(std::int64_t frames) { return offsets_at(frames) + 8 * frames; }

void Tables::add(const File& file, const FrameStamp& stamp) {
  times_.push_back(to_fixed_point(stamp.time.time_since_epoch()) & time_mask);
  exposures_.push_back(std::min<std::uint64_t>(to_fixed_point(stamp.exposure), UINT32_MAX));
  if (std::ssize(times_) == batch) flush(file);
}

void Tables::finish(const File& file, std::uint64_t frames_at, std::uint64_t frame_step) {
  flush(file);
  const std::int64_t frames = flushed_;
  for (std::int64_t first = 0; first < frames; first += batch) {
    exposures_.resize(std::min(batch, frames - first));
    file.read_at(exposures_at(max_frames_) + 4 * first,
                 std::as_writable_bytes(std::span(exposures_)));
    write_entries(file, exposures_at(frames), first, exposures_);
  }
  std::vector<std::uint64_t> offsets;
  for (std::int64_t first = 0; first < frames; first += batch) {
    offsets.clear();
    for (std::int64_t frame = first; frame < std::min(first + batch, frames); ++frame)
      offsets.push_back(frames_at + frame * frame_step);
    write_entries(file, offsets_at(frames), first, offsets);
  }
  write_block_head(file, times_at, times_tag, 8 * frames);
  write_block_head(file, exposures_at(frames), exposures_tag, 4 * frames);
}

/// Until the count is known, exposures wait where the longest recording would have them.
void Tables::flush(const File& file) {
  write_entries(file, times_at, flushed_, times_);
  write_entries(file, exposures_at(max_frames_), flushed_, exposures_);
  flushed_ += std::ssize(times_);
  times_.clear();
  exposures_.clear();
}

}  // namespace camtrig::cine
