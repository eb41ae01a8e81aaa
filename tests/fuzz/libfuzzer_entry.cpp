#include <fmt/core.h>

#include <cstdint>

#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's names

/// Puts the seeds in the corpus, which is the folder named last.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!is_directory(corpus)) return 0;
  int number = 0;
  for (const std::string& seed : camtrig::test::seeds())
    camtrig::test::write_file(corpus / fmt::format("seed_{}", number++), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  camtrig::test::parse({reinterpret_cast<const char*>(bytes), count});
  return 0;
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
