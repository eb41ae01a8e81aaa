#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace camtrig {

/// Owns zeroed, page-aligned memory, on huge pages where the kernel has them. A page takes up
/// memory from its first use, or from `commit`.
class PageBuffer {
 public:
  explicit PageBuffer(std::size_t bytes);

  /// Before any use: faults every page in and, if allowed, locks it, so none faults under a frame.
  void commit();

  std::byte* data() const { return pages_.get(); }
  std::size_t size() const { return pages_.get_deleter().bytes; }
  std::span<std::byte> bytes() const { return {data(), size()}; }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* pages) const;
  };
  std::unique_ptr<std::byte, Unmap> pages_;
};

}  // namespace camtrig
