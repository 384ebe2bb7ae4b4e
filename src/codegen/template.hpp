#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace rozen::codegen {

using Template = std::function<std::string(const nlohmann::json& data)>;

/// The embedded `templates/LANGUAGE.inja`, parsed.
Template template_for(std::string_view language);

}  // namespace rozen::codegen
