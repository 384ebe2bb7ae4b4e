#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rozen::text {

/// Appends `text` in the style that `ros2 topic echo` picks: bare if that reads back, else in
/// single quotes, else in double ones. Lines after the first are indented by `indent`.
void append_yaml_string(std::string& out, std::string_view text, std::size_t indent);

}  // namespace rozen::text
