#include "processing/fpm/output/parts.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "formats/raw_bytes.hpp"
#include "processing/fpm/output/fingerprint.hpp"

// A part is a Head, the findings, and then each tile's pieces followed by their fingerprint.

namespace camtrig::fpm {
namespace {

namespace fs = std::filesystem;

struct Head {
  std::array<char, 12> mark{"camtrig fpm"};
  std::uint32_t version = 1;
  Layout layout;
  Share share;
  Seconds seconds;
  std::uint64_t findings_bytes = 0;
  std::uint64_t seal = 0;  ///< The fingerprint of all before it.

  std::uint64_t fingerprint_now() const {
    return fingerprint(bytes_of(*this).first(offsetof(Head, seal)));
  }
};

static_assert(sizeof(Head) == 144,
              "another size is another version, and padding would break the seal");

template <class Tile, class Visit>
void for_each_piece(Tile& tile, Visit visit) {
  visit(std::span(tile.picture));
  visit(std::span(tile.pupil));
  visit(std::span(tile.raw));
  visit(std::span(tile.pass_residuals));
  visit(std::span(&tile.energy, 1));
  visit(std::span(&tile.dropped_frames, 1));
}

Error damaged_part(const fs::path& path) {
  return Error("{} is damaged or is not a part: solve it again", path.native());
}

Head head_of(const File& file) {
  const std::optional<Head> head = read_value<Head>(file, 0);
  if (head && head->mark == Head{}.mark && head->version != Head{}.version)
    throw Error("{} is a part of format {}, but this camtrig reads {}", file.path().native(),
                head->version, Head{}.version);
  if (!head || head->seal != head->fingerprint_now() || head->findings_bytes > file.size())
    throw damaged_part(file.path());
  return *head;
}

std::vector<fs::path> parts_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  for (const fs::path& path : fs::directory_iterator(folder))
    if (path.extension() == part_extension && !path.filename().native().starts_with('.'))
      paths.push_back(path);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

PartWriter::PartWriter(const fs::path& path, const Layout& layout, Share share,
                       std::string findings)
    : file_(path, O_WRONLY | O_CREAT | O_EXCL),
      layout_(layout),
      share_(share),
      findings_(std::move(findings)),
      end_(sizeof(Head) + findings_.size()) {}

void PartWriter::add(const SolvedTile& tile) {
  const auto append = [&](std::span<const std::byte> bytes) {
    file_.write_at(end_, bytes);
    end_ += bytes.size();
  };
  std::uint64_t seal = 0;
  for_each_piece(tile, [&](auto piece) {
    append(std::as_bytes(piece));
    seal = fingerprint(std::as_bytes(piece), seal);
  });
  append(bytes_of(seal));
}

void PartWriter::finish(const Seconds& seconds) const {
  Head head{
      .layout = layout_, .share = share_, .seconds = seconds, .findings_bytes = findings_.size()};
  head.seal = head.fingerprint_now();
  file_.write_at(0, bytes_of(head));
  write_text(file_, sizeof head, findings_);
}

bool Parts::lie_in(const fs::path& folder) {
  return is_directory(folder) && !parts_in(folder).empty();
}

Parts::Parts(const fs::path& folder) {
  const std::vector<fs::path> found = parts_in(folder);
  const File first_file(found.at(0), O_RDONLY);
  const Head first = head_of(first_file);
  layout_ = first.layout;
  findings_ = read_text(first_file, sizeof first, first.findings_bytes);
  paths_.resize(first.share.parts);
  for (const fs::path& path : found) {
    const Head head = head_of(File(path, O_RDONLY));
    if (head.layout != layout_ || head.share.parts != first.share.parts)
      throw Error(
          "{} and {} were solved from other frames or settings: keep each run's parts in "
          "a folder of their own",
          found[0].native(), path.native());
    fs::path& place = paths_.at(head.share.part);
    if (!place.empty())
      throw Error("{} and {} are both part {}", place.native(), path.native(), head.share.part);
    place = path;
    seconds_.reading += head.seconds.reading;
    seconds_.search += head.seconds.search;
    seconds_.solver += head.seconds.solver;
    seconds_.with_transfers += head.seconds.with_transfers;
  }
  std::vector<std::size_t> lacking;
  for (std::size_t part = 0; part < paths_.size(); ++part)
    if (paths_[part].empty()) lacking.push_back(part);
  if (!lacking.empty())
    throw Error("{} lacks part {:.200} of {} parts", folder.native(),
                fmt::to_string(fmt::join(lacking, ", ")), paths_.size());
}

void Parts::pour_into(Sink& sink, const OnProgress& progress) const {
  const int tiles = layout_.tiling.count();
  SolvedTile tile{Field(layout_.tile().area()), Field(layout_.pupil.area()),
                  std::vector<std::uint16_t>(layout_.tiling.tile.area()),
                  std::vector<double>(layout_.passes)};
  for (const fs::path& path : paths_) {
    const File file(path, O_RDONLY);
    const Head head = head_of(file);
    std::uint64_t at = sizeof head + head.findings_bytes;
    for (int index = head.share.first(tiles); index < head.share.end(tiles); ++index) {
      std::uint64_t seal = 0;
      for_each_piece(tile, [&](auto piece) {
        at += file.read_at(at, std::as_writable_bytes(piece));
        seal = fingerprint(std::as_bytes(piece), seal);
      });
      if (read_value<std::uint64_t>(file, at) != seal) throw damaged_part(path);
      at += sizeof seal;
      sink.add(tile);
      progress(static_cast<double>(index) / tiles);
    }
  }
}

}  // namespace camtrig::fpm
