#include "processing/image/chain.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>
#include <numeric>
#include <set>

namespace camtrig::image {
namespace {

/// One item of `ops`: a name, and arguments after colons.
class Words {
 public:
  Words(std::string text, const Settings& given, const std::optional<Footage>& frames)
      : settings(given), footage(frames), text_(std::move(text)) {
    boost::split(words_, boost::to_lower_copy(text_), [](char each) { return each == ':'; });
    for (std::string& word : words_) boost::trim(word);
    if (words_[0] == "equalize") words_[0] = "equalise";
  }

  const std::string& name() const { return words_[0]; }
  std::size_t arguments() const { return words_.size() - 1; }
  std::string word(std::size_t i) const { return i <= arguments() ? words_[i] : ""; }
  int full_scale() const { return footage ? (1 << footage->bits) - 1 : 65535; }

  UsageError refusal(const std::string& why) const {
    return config::refusal("ops", text_, "{}", why);
  }

  double number(std::size_t i, const char* role, double low, double high,
                std::optional<double> usual = {}) const {
    if (i > arguments() && usual) return *usual;
    const std::string digits = word(i);
    double value = NAN;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, value).ptr != end || std::isnan(value) || value < low ||
        value > high)
      throw refusal(fmt::format("{} is a number from {} to {}", role, low, high));
    return value;
  }

  int whole(std::size_t i, const char* role, int low, int high,
            std::optional<double> usual = {}) const {
    const double value = number(i, role, low, high, usual);
    if (value != std::floor(value)) throw refusal(fmt::format("{} is a whole number", role));
    return static_cast<int>(value);
  }

  int size(int usual = 3) const {
    const int side = whole(1, "SIZE, the window's side,", 1, most_size, usual);
    if (side % 2 == 0) throw refusal("SIZE, the window's side, must be odd");
    return side;
  }

  template <class T>
  const T& needed(const std::optional<T>& setting) const {
    if (!setting) throw refusal(fmt::format("it needs the setting `{}`", name()));
    return *setting;
  }

  const Settings& settings;
  const std::optional<Footage>& footage;

 private:
  std::string text_;
  std::vector<std::string> words_;
};

Chain sharpen(const Words& words) {
  const auto a = static_cast<float>(words.number(1, "AMOUNT", 0, 100, 1));
  return {Weighted{3, 3, {0, -a, 0, -a, 1 + 4 * a, -a, 0, -a, 0}}};
}

Chain kernel(const Words& words) {
  constexpr std::size_t most = 31;
  const auto& rows = words.needed(words.settings.kernel);
  const double divisor = words.number(1, "DIVISOR", 1e-6, 1e9, 1);
  const std::size_t width = rows.empty() ? 0 : rows[0].size();
  if (width == 0 || std::max(width, rows.size()) > most ||
      std::ranges::any_of(rows, [&](const auto& row) { return row.size() != width; }))
    throw words.refusal(
        fmt::format("`kernel` needs 1 to {0} rows of one length, from 1 to {0}", most));
  Weighted sum{static_cast<int>(width),
               static_cast<int>(rows.size()),
               {},
               static_cast<float>(words.number(2, "OFFSET", -65535, 65535, 0))};
  double gain = 0;
  for (const auto& row : rows)
    for (const double weight : row) gain += std::abs(sum.weights.emplace_back(weight / divisor));
  // Beyond that OpenCV's sums of words overflow.
  if (gain > 30'000) throw words.refusal("the weights add up to over 30000: give a DIVISOR");
  return {sum};
}

Chain sobel(const Words& words) {
  if (words.arguments() == 0) return {Gradient{}};
  if (words.word(1) == "x") return {Weighted{3, 3, {-1, 0, 1, -2, 0, 2, -1, 0, 1}, 0, true}};
  if (words.word(1) == "y") return {Weighted{3, 3, {-1, -2, -1, 0, 0, 0, 1, 2, 1}, 0, true}};
  throw words.refusal("write sobel, sobel:x or sobel:y");
}

Chain canny(const Words& words) {
  const double most = 8.0 * words.full_scale();
  const double low = words.number(1, "LOW", 0, most, words.full_scale() * 50.0 / 255);
  const double high = words.number(2, "HIGH", low, 3 * most, 3 * low);
  // OpenCV's gradients have room for 12 bits.
  const int shift = words.footage ? std::max(0, words.footage->bits - 12) : 0;
  return {Canny{static_cast<int>(low) >> shift, static_cast<int>(high) >> shift, shift}};
}

Chain dark(const Words& words) {
  const auto& path = words.needed(words.settings.dark);
  return words.footage ? Chain{Correction{words.footage->mean_of(path), false}} : Chain{};
}

/// A pixel that saw under one level of light is left as it is.
Chain flat(const Words& words) {
  const auto& path = words.needed(words.settings.flat);
  if (!words.footage) return {};
  std::vector<float> light = words.footage->mean_of(path);
  if (words.settings.dark)
    std::ranges::transform(light, words.footage->mean_of(*words.settings.dark), light.begin(),
                           std::minus());
  const double mean = std::accumulate(light.begin(), light.end(), 0.0) / light.size();
  if (mean < 1) throw words.refusal(fmt::format("{} is no brighter than the dark", path.native()));
  for (float& level : light)
    level = level < 1 ? 1 : static_cast<float>(std::min(mean / level, 30'000.0));
  return {Correction{std::move(light), true}};
}

struct Form {
  std::string_view text;
  Chain (*make)(const Words&);

  std::string_view name() const { return text.substr(0, text.find_first_of("[:")); }
};

using W = const Words&;
constexpr auto forms = std::to_array<Form>({
    {"gaussian[:SIZE[:SIGMA]]",
     [](W w) { return Chain{Gaussian{w.size(), w.number(2, "SIGMA", 0, 1000, 0)}}; }},
    {"box[:SIZE]", [](W w) { return Chain{Box{w.size()}}; }},
    {"median[:SIZE]", [](W w) { return Chain{Median{w.size()}}; }},
    {"sharpen[:AMOUNT]", sharpen},
    {"kernel[:DIVISOR[:OFFSET]]", kernel},
    {"threshold:LEVEL",
     [](W w) { return Chain{Threshold{w.whole(1, "LEVEL", 0, w.full_scale())}}; }},
    {"otsu", [](W) { return Chain{Otsu{}}; }},
    {"adaptive[:SIZE[:OFFSET]]",
     [](W w) {
       return Chain{Adaptive{w.size(15), w.whole(2, "OFFSET", -w.full_scale(), w.full_scale(), 0)}};
     }},
    {"components[:LEAST_AREA]",
     [](W w) { return Chain{Components{w.whole(1, "LEAST_AREA", 1, 1 << 28, 1)}}; }},
    {"sobel[:x|y]", sobel},
    {"laplacian", [](W) { return Chain{Weighted{3, 3, {0, 1, 0, 1, -4, 1, 0, 1, 0}, 0, true}}; }},
    {"canny[:LOW[:HIGH]]", canny},
    {"erode[:SIZE]", [](W w) { return Chain{Morph{w.size(), false}}; }},
    {"dilate[:SIZE]", [](W w) { return Chain{Morph{w.size(), true}}; }},
    {"open[:SIZE]", [](W w) { return Chain{Morph{w.size(), false}, Morph{w.size(), true}}; }},
    {"close[:SIZE]", [](W w) { return Chain{Morph{w.size(), true}, Morph{w.size(), false}}; }},
    {"equalise", [](W) { return Chain{Equalise{}}; }},
    {"minmax", [](W) { return Chain{MinMax{}}; }},
    {"dark", dark},
    {"flat", flat},
});

}  // namespace

Chain make_chain(const Settings& settings, const std::optional<Footage>& footage) {
  if (settings.ops.empty())
    throw UsageError("ops is not set: try --set ops=[median:3,otsu,open:3]. There are {}",
                     operation_forms());
  Chain chain;
  std::set<std::string> names;
  for (const std::string& text : settings.ops) {
    const Words words(text, settings, footage);
    const auto* form = std::ranges::find(forms, words.name(), &Form::name);
    if (form == forms.end()) throw words.refusal("the operations are " + operation_forms());
    if (words.arguments() > std::ranges::count(form->text, ':') + 0UL)
      throw words.refusal(fmt::format("write {}", form->text));
    const bool is_new = names.insert(words.name()).second;
    if (!is_new && (words.name() == "components" || words.name() == "minmax"))
      throw words.refusal("it has one table, so it may stand in a chain only once");
    std::ranges::move(form->make(words), std::back_inserter(chain));
  }
  for (const auto& [name, is_set] :
       {std::pair("kernel", settings.kernel.has_value()),
        std::pair("dark", settings.dark.has_value()), std::pair("flat", settings.flat.has_value())})
    if (is_set && !names.contains(name))
      throw UsageError("{0} is set, but nothing uses it: add \"{0}\" to ops", name);
  return chain;
}

std::string operation_forms() {
  std::vector<std::string_view> texts(forms.size());
  std::ranges::transform(forms, texts.begin(), &Form::text);
  return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace camtrig::image
