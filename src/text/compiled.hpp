#pragma once

#include <utility>

#include "cdr/plan.hpp"
#include "rozen/text.hpp"
#include "text/json_writer.hpp"
#include "text/yaml_writer.hpp"

namespace rozen {

struct TextCodec::Compiled {
  Compiled(TypePtr type, const Limits& limits) : plan(std::move(type), limits) {}

  cdr::Plan plan;
  text::JsonWriter json{plan};
  text::YamlWriter yaml{plan};
};

}  // namespace rozen
