#include "core/page_buffer.hpp"

#include <sys/mman.h>

#include "core/error.hpp"

namespace camtrig {
namespace {

std::byte* map_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw Error("cannot allocate {} MB: {}", bytes / 1000000, errno_text());
  madvise(pages, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(pages);
}

}  // namespace

PageBuffer::PageBuffer(std::size_t bytes) : pages_(map_pages(bytes), Unmap{bytes}) {}

void PageBuffer::commit() {  // NOLINT(readability-make-member-function-const)
  constexpr std::size_t smallest_page = 4096;
  volatile std::byte* memory = data();
  // Reading a page first would have Linux before 6.13 split it from its huge page.
  for (std::size_t at = 0; at < size(); at += smallest_page) memory[at] = std::byte{};
  // Refused past the limit on locked memory, which matters only with swap; `doctor` says so.
  mlock(data(), size());
}

void PageBuffer::Unmap::operator()(std::byte* pages) const { munmap(pages, bytes); }

}  // namespace camtrig
