#include "formats/direct_stream.hpp"

#include <fcntl.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <chrono>

#include "core/error.hpp"

namespace camtrig {
namespace {

/// Only the disk reads a buffer, so stores that pass the cache save fetching each line first.
void stage(std::span<const std::byte> bytes, std::byte* to) {
#ifdef __SSE2__
  if ((reinterpret_cast<std::uintptr_t>(to) | bytes.size()) % sizeof(__m128i) == 0) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(__m128i))
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(&bytes[at])));
    return;
  }
#endif
  std::ranges::copy(bytes, to);
}

void end_staging() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace

DirectStream::DirectStream(const std::filesystem::path& path, std::uint64_t offset)
    : file_(std::make_shared<File>(path, O_RDWR)),
      offset_(offset / block_bytes * block_bytes),
      tail_(offset - offset_) {
  file_->read_at(offset_, tail_);
  // A file system without direct I/O refuses this, and the same writes go through its cache.
  is_direct_ = fcntl(file_->descriptor(), F_SETFL, O_DIRECT) == 0;
}

void DirectStream::write(std::span<const std::byte> bytes, WriteBuffers& buffers) {
  while (!bytes.empty()) {
    if (buffer_.empty()) acquire(buffers);
    const std::size_t count = std::min(bytes.size(), buffer_.size() - filled_);
    stage(bytes.first(count), &buffer_[filled_]);
    bytes = bytes.subspan(count);
    filled_ += count;
    if (filled_ == buffer_.size()) release(buffers);
  }
}

void DirectStream::release(WriteBuffers& buffers) {
  if (buffer_.empty()) return;
  end_staging();
  const std::size_t whole = filled_ / block_bytes * block_bytes;
  tail_.assign(buffer_.data() + whole, buffer_.data() + filled_);
  buffer_ = {};
  if (whole > 0) writes_.push_back(buffers.submit(file_, offset_, whole));
  offset_ += whole;
}

void DirectStream::finish() {
  for (const auto& write : writes_) write.get();
  fcntl(file_->descriptor(), F_SETFL, 0);
  file_->write_at(offset_, tail_);
}

void DirectStream::flush() {
  finish();
  if (!is_direct_) return file_->sync();
  if (sync_file_range(file_->descriptor(), static_cast<off_t>(offset_), block_bytes,
                      SYNC_FILE_RANGE_WRITE_AND_WAIT) != 0)
    throw Error("cannot write {}: {}", file_->path().native(), errno_text());
  fcntl(file_->descriptor(), F_SETFL, O_DIRECT);
}

void DirectStream::acquire(WriteBuffers& buffers) {
  const std::span<std::byte> buffer = buffers.acquire();
  while (!writes_.empty() &&
         writes_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    writes_.front().get();
    writes_.pop_front();
  }
  buffer_ = buffer;
  std::ranges::copy(tail_, buffer_.begin());
  filled_ = tail_.size();
}

}  // namespace camtrig
