#include "formats/signature.hpp"

#include <fcntl.h>

#include <array>
#include <string_view>

#include "formats/clip_errors.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig {

Opener opener_for(const std::filesystem::path& path) {
  using namespace std::string_view_literals;
  constexpr auto signatures = std::to_array<std::pair<std::string_view, Opener>>({
      {"CI\x2c\0"sv, open_cine},
      {"\xed\xfe\0\0"sv, open_seq},
      {"II*\0"sv, open_tiff},
      {"MM\0*"sv, open_tiff},
      {"II+\0"sv, open_tiff},
      {"MM\0+"sv, open_tiff},
      {"\x89HDF", open_hdf5},
      {"\x89PNG", open_png},
      {"\xff\xd8\xff", open_jpeg},
      {"BM", open_bmp},
      {"P5", open_pnm},
      {"P6", open_pnm},
  });
  std::error_code failure;
  const auto status = std::filesystem::status(path, failure);
  if (failure) throw not_a_clip(path, "cannot be opened: " + failure.message());
  if (!is_regular_file(status)) throw not_a_clip(path, "is not a regular file");
  const std::string start = read_text(File(path, O_RDONLY), 0, 4);
  if (start.empty()) throw not_a_clip(path, "is empty");
  for (const auto& [signature, open] : signatures)
    if (start.starts_with(signature)) return open;
  return nullptr;
}

}  // namespace camtrig
