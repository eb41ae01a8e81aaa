#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <utility>

namespace camtrig {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

/// An open file or directory. Every failure is an Error that names the path.
class File {
 public:
  /// `flags` as for open(2).
  File(std::filesystem::path path, int flags);

  /// Fills `into` unless the file ends first, and returns the number of bytes read.
  std::size_t read_at(std::uint64_t offset, std::span<std::byte> into) const;
  void write_at(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void resize(std::uint64_t bytes) const;
  /// Returns once the disk has it.
  void sync() const;

  std::uint64_t size() const;
  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_.get(); }

 private:
  [[noreturn]] void fail(const char* action) const;

  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace camtrig
