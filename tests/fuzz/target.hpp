#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace camtrig::test {

/// An input's first byte chooses the parser, and the rest is the file.
enum Parser : char { by_signature, photron_lines, photron_xml, video_containers, parser_count };

/// Feeds one input to our parsers, without ffmpeg, and returns how many frames came out. An Error
/// is a right answer. Any other exception is a fault, as is a broken promise of FrameReader.
int parse(std::string_view input);

/// Small valid inputs of every format.
std::vector<std::string> seeds();

}  // namespace camtrig::test
