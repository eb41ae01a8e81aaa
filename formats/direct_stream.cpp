#include "formats/direct_stream.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>

namespace camtrig {

DirectStream::DirectStream(const std::filesystem::path& path, std::uint64_t offset)
    : file_(std::make_shared<File>(path, O_WRONLY)), offset_(offset) {
  // A file system without direct I/O refuses this, and the same writes go through its cache.
  fcntl(file_->descriptor(), F_SETFL, O_DIRECT);
}

void DirectStream::write(std::span<const std::byte> bytes, WriteBuffers& buffers) {
  while (!bytes.empty()) {
    if (buffer_.empty()) acquire(buffers);
    const std::size_t count = std::min(bytes.size(), buffer_.size() - filled_);
    std::ranges::copy(bytes.first(count), &buffer_[filled_]);
    bytes = bytes.subspan(count);
    filled_ += count;
    if (filled_ == buffer_.size()) release(buffers);
  }
}

void DirectStream::release(WriteBuffers& buffers) {
  if (buffer_.empty()) return;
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
