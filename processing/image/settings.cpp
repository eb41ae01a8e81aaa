#include "processing/image/settings.hpp"

#include <boost/algorithm/string.hpp>

#include "processing/image/chain.hpp"

namespace camtrig::image {
namespace {

/// A shell takes the quotes off ops=["a","b"], so a list is also read from plain text.
config::Codec<std::vector<std::string>> operation_list() {
  const auto list =
      config::list(config::text(), R"(a list such as ["median:3", "otsu", "open:3"])");
  return {list.accepts,
          [list](const config::Entry& entry) {
            const auto* text = std::get_if<std::string>(&entry.value);
            if (text == nullptr) return list.read(entry);
            std::vector<std::string> words;
            boost::split(words, *text, [](char each) {
              return std::string_view("[], ").find(each) != std::string::npos;
            });
            std::erase(words, "");
            return list.read({.value = list.write(words)});
          },
          list.write};
}

}  // namespace

void Settings::declare(const config::Section& section) {
  section.add("ops", ops, operation_list(), "What to do, in order: " + operation_forms() + ".");
  section.add("kernel", kernel,
              config::list(config::list(config::number(-1e6, 1e6), ""),
                           "a list of rows, such as [[1, 2, 1], [2, 4, 2], [1, 2, 1]]"),
              "The weights of the operation `kernel`.");
  section.add("dark", dark, config::path(),
              "An image or clip taken without light, whose mean the operation `dark` takes off.");
  section.add(
      "flat", flat, config::path(),
      "An image or clip of an even field, by whose mean the operation `flat` evens frames.");
  section.add("threads", threads, config::integer(1, 256), "On the CPU. Default: one a core.");
}

}  // namespace camtrig::image
