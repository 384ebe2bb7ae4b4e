#include "codegen/template.hpp"

#include <inja/inja.hpp>
#include <map>
#include <memory>

namespace rozen::codegen {

Template template_for(std::string_view language) {
  const std::map<std::string_view, std::string_view> templates{
#include "templates.inc"
  };
  auto environment = std::make_shared<inja::Environment>();
  return [environment, parsed = environment->parse(templates.at(language))](
             const nlohmann::json& data) { return environment->render(parsed, data); };
}

}  // namespace rozen::codegen
