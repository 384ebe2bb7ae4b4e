#include "support/report.hpp"

#include <fmt/format.h>

namespace rozen {

std::string vformat(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string describe_exception() try { throw; } catch (const std::exception& error) {
  return error.what();
} catch (...) {
  return "an exception of an unknown type";
}

}  // namespace rozen
