#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

#include "formats/clip_errors.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig {

template <class T>
struct HeaderField {
  std::size_t at;
};

/// The bytes of one structure. Fields past its end, as in files from old software, read as 0.
struct HeaderBlock {
  std::string bytes;

  template <class T>
  T get(HeaderField<T> field) const {
    T value{};
    if (field.at + sizeof value <= bytes.size())
      std::memcpy(&value, &bytes[field.at], sizeof value);
    return value;
  }
  template <class T>
  void set(HeaderField<T> field, std::type_identity_t<T> value) {
    std::memcpy(&bytes[field.at], &value, sizeof value);
  }
};

inline HeaderBlock read_block(const File& file, std::uint64_t at, std::size_t bytes) {
  HeaderBlock block{read_text(file, at, bytes)};
  if (block.bytes.size() < bytes) throw damaged(file.path(), "it ends inside its header");
  return block;
}

}  // namespace camtrig
