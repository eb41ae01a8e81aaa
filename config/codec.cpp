#include "config/codec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "core/frame_layout.hpp"

namespace camtrig::config {
namespace {

std::optional<double> number_in(const Value& value, double low, double high) {
  std::optional<double> read;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) read = static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) read = *real;
  return read >= low && read <= high ? read : std::nullopt;
}

std::optional<int> integer_in(const Value& value, int low, int high) {
  const auto read = number_in(value, low, high);
  if (!read || *read != std::floor(*read)) return std::nullopt;
  return static_cast<int>(*read);
}

std::optional<std::string> text_of(const Entry& entry) {
  if (const auto* words = std::get_if<std::string>(&entry.value)) return *words;
  return entry.typed;
}

/// Such a path would work, and name some place that nobody meant. In a file, a backslash is from
/// Windows, and TOML may have made a tab or the like of it; a shell passes one on only if told to.
bool is_mistaken(const std::string& path, const Entry& entry) {
  const auto is_from_windows = [](unsigned char letter) { return letter == '\\' || letter < ' '; };
  const auto is_start = [&](const char* start) { return path.starts_with(start); };
  return (!entry.typed && std::ranges::any_of(path, is_from_windows)) ||
         std::ranges::any_of(std::array{"~/", "“", "„", "‘"}, is_start);
}

std::optional<Region> region_of(const Value& value) {
  const auto* items = std::get_if<std::vector<Value>>(&value);
  if (items == nullptr || items->size() != 4) return std::nullopt;
  const auto item = [&](int i, int low) { return integer_in((*items)[i], low, max_frame_side); };
  if (!item(0, 0) || !item(1, 0) || !item(2, 1) || !item(3, 1)) return std::nullopt;
  return Region{*item(0, 0), *item(1, 0), *item(2, 1), *item(3, 1)};
}

Codec<Amount> amount(std::string accepts, bool takes_bytes) {
  return {std::move(accepts),
          [takes_bytes](const Entry& entry) -> std::optional<Amount> {
            const auto* count = std::get_if<std::int64_t>(&entry.value);
            const auto read =
                parse_amount(count ? std::to_string(*count) : text_of(entry).value_or(""));
            return read && (takes_bytes || read->unit != Amount::Unit::bytes) ? read : std::nullopt;
          },
          [](const Amount& held) {
            return held.unit == Amount::Unit::frames ? Value(held.frames(1)) : Value(held.text());
          }};
}

std::string with_unit(const std::string& range, const std::string& unit) {
  return unit.empty() ? range : range + " (" + unit + ")";
}

}  // namespace

Codec<bool> flag() {
  return {"true or false",
          [](const Entry& entry) -> std::optional<bool> {
            if (const auto* read = std::get_if<bool>(&entry.value)) return *read;
            return std::nullopt;
          },
          [](const bool& held) { return Value(held); }};
}

Codec<int> integer(int low, int high, const std::string& unit) {
  return {with_unit(fmt::format("a whole number from {} to {}", low, high), unit),
          [=](const Entry& entry) { return integer_in(entry.value, low, high); },
          [](const int& held) { return Value(std::int64_t{held}); }};
}

Codec<double> number(double low, double high, const std::string& unit) {
  return {with_unit(fmt::format("a number from {} to {}", low, high), unit),
          [=](const Entry& entry) { return number_in(entry.value, low, high); },
          [](const double& held) { return Value(held); }};
}

Codec<std::string> text() {
  return {"text", text_of, [](const std::string& held) { return Value(held); }};
}

Codec<std::filesystem::path> path() {
  return {"a path",
          [](const Entry& entry) -> std::optional<std::filesystem::path> {
            const auto read = text_of(entry);
            if (!read || read->empty() || is_mistaken(*read, entry)) return std::nullopt;
            return entry.base / *read;
          },
          [](const std::filesystem::path& held) { return Value(held.string()); }};
}

Codec<Region> region() {
  return {"[x, y, width, height] in pixels from the top left",
          [](const Entry& entry) { return region_of(entry.value); },
          [](const Region& held) {
            std::vector<Value> items;
            for (const std::int64_t item : {held.x, held.y, held.width, held.height})
              items.emplace_back(item);
            return Value(items);
          }};
}

Codec<Amount> length() {
  return amount(R"(a time such as "0.25s" or "20ms", or a number of frames)", false);
}

Codec<Amount> length_or_size() {
  return amount(R"(a size such as "4GB", a time, or a number of frames)", true);
}

Codec<int> choice_index(const std::vector<std::string>& names) {
  return {fmt::format("one of {}", fmt::join(names, ", ")),
          [names](const Entry& entry) -> std::optional<int> {
            const auto is_given = [given = text_of(entry).value_or("")](const std::string& name) {
              return boost::iequals(name, given);
            };
            const auto found = std::ranges::find_if(names, is_given);
            if (found == names.end()) return std::nullopt;
            return static_cast<int>(found - names.begin());
          },
          [names](const int& held) { return Value(names.at(held)); }};
}

}  // namespace camtrig::config
