#include "support/report.hpp"

#include <fmt/format.h>

namespace rozen {

std::string vformat(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace rozen
