#include "formats/cine_tables.hpp"

#include <algorithm>

#include "formats/raw_bytes.hpp"

namespace camtrig::cine {
namespace {

constexpr std::int64_t batch = 4096;
constexpr std::uint64_t times_at = our_header_bytes + sizeof(BlockHead);

std::uint64_t exposures_at(std::int64_t frames) {
  return times_at + 8 * frames + sizeof(BlockHead);
}

std::uint64_t offsets_at(std::int64_t frames) { return exposures_at(frames) + 4 * frames; }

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

Tables::Tables(const Recording& recording)
    : recording_(recording),
      capacity_(static_cast<std::int64_t>((recording.frames_at - end(0)) / (end(1) - end(0)))) {}

std::uint64_t Tables::end(std::int64_t frames) { return offsets_at(frames) + 8 * frames; }

void Tables::add(const File& file, const Annotation& frame, std::int64_t place) {
  if (recording_.frames++ == 0) stored_.first = frame.number;
  stored_.last = frame.number;
  if (frame.number < recording_.trigger.number) ++recording_.frames_before_trigger;
  checksum_.add(frame.checksum);
  append_to_ranges(places_, place);
  times_.push_back(to_fixed_point(frame.time.time_since_epoch()) & time_mask);
  exposures_.push_back(std::min<std::uint64_t>(to_fixed_point(frame.exposure), UINT32_MAX));
  if (std::ssize(times_) == batch) flush(file);
}

std::string Tables::finish(const File& file, FrameRange span) {
  flush(file);
  if (span.last < span.first) span = stored_;
  recording_.span = {std::min(span.first, stored_.first), std::max(span.last, stored_.last)};
  const std::int64_t frames = recording_.frames;
  for (std::int64_t first = 0; first < frames; first += batch) {
    exposures_.resize(std::min(batch, frames - first));
    file.read_at(exposures_at(capacity_) + 4 * first,
                 std::as_writable_bytes(std::span(exposures_)));
    write_entries(file, exposures_at(frames), first, exposures_);
  }
  recording_.offsets_at = offsets_at(frames);
  std::vector<std::uint64_t> offsets;
  std::int64_t listed = 0;
  for (const FrameRange& run : places_) {
    for (std::int64_t place = run.first; place <= run.last; ++place) {
      offsets.push_back(frame_offset(recording_, place));
      ++listed;
      if (listed % batch != 0 && listed != frames) continue;
      write_entries(file, recording_.offsets_at, listed - std::ssize(offsets), offsets);
      offsets.clear();
    }
  }
  write_block_head(file, times_at, times_tag, 8 * frames);
  write_block_head(file, exposures_at(frames), exposures_tag, 4 * frames);
  write_header(file, recording_);
  file.sync();
  return checksum_.text();
}

/// Until the count is known, exposures wait where the longest recording would have them.
void Tables::flush(const File& file) {
  const std::int64_t first = recording_.frames - std::ssize(times_);
  write_entries(file, times_at, first, times_);
  write_entries(file, exposures_at(capacity_), first, exposures_);
  times_.clear();
  exposures_.clear();
}

}  // namespace camtrig::cine
