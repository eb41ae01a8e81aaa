#include "core/error.hpp"

#include <cerrno>
#include <system_error>

namespace camtrig {

std::string errno_text() { return std::generic_category().message(errno); }

}  // namespace camtrig
