#include "processing/host/comparison.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/pixel_loader.hpp"

namespace camtrig::stage {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): as deep as the stage's folders
bool same_bytes(const Path& a, const Path& b) {
  using Entries = std::filesystem::directory_iterator;
  using Bytes = std::istreambuf_iterator<char>;
  if (!exists(b)) return false;
  if (is_directory(a)) {
    for (const Path& entry : Entries(a))
      if (!same_bytes(entry, b / entry.filename())) return false;
    return std::distance(Entries(a), {}) == std::distance(Entries(b), {});
  }
  std::ifstream first(a);
  std::ifstream second(b);
  return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

/// Throws Error if they are not two clips of one shape.
Json compare_frames(const Path& a, const Path& b) {
  const auto first = open_reader(a);
  const auto second = open_reader(b);
  const FrameLayout layout = first->info().layout;
  if (layout != second->info().layout) throw Error("their frames differ in size");
  std::vector<std::byte> ours(layout.bytes());
  std::vector<std::byte> theirs(layout.bytes());
  std::int64_t differing = 0;
  int largest = 0;
  while (true) {
    const bool more = first->read(ours).has_value();
    if (more != second->read(theirs).has_value()) throw Error("they differ in length");
    if (!more) break;
    with_packing(layout.packing, [&](auto packing) {
      for (int i = 0; i < layout.width * layout.height; ++i) {
        const int difference = std::abs(
            static_cast<int>(load_pixel<packing()>(ours, i) - load_pixel<packing()>(theirs, i)));
        differing += difference != 0;
        largest = std::max(largest, difference);
      }
    });
  }
  return {
      {"identical", differing == 0}, {"max_difference", largest}, {"differing_pixels", differing}};
}

}  // namespace

Json compare_outputs(const Plugin& plugin, const Path& cpu, const Path& gpu) {
  if (const auto difference = plugin.compare(cpu, gpu))
    return {{"identical", *difference == 0}, {"max_difference", *difference}};
  if (same_bytes(cpu, gpu)) return {{"identical", true}, {"max_difference", 0}};
  try {
    return compare_frames(cpu, gpu);
  } catch (const Error&) {
    return {{"identical", false}};
  }
}

}  // namespace camtrig::stage
