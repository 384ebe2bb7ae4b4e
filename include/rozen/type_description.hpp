#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rozen/type.hpp"

namespace rozen {

/// What `type_description_interfaces/msg/TypeDescription` holds, under the same member names.
struct TypeDescription {
  struct FieldType {
    std::uint8_t type_id = 0;
    std::uint64_t capacity = 0;
    std::uint64_t string_capacity = 0;
    std::string nested_type_name{};
    bool operator==(const FieldType&) const = default;
  };
  struct Field {
    std::string name{};
    FieldType type{};
    std::string default_value{};
    bool operator==(const Field&) const = default;
  };
  struct Individual {
    std::string type_name{};
    std::vector<Field> fields{};
    bool operator==(const Individual&) const = default;
  };

  Individual type_description{};
  std::vector<Individual> referenced_type_descriptions{};
  bool operator==(const TypeDescription&) const = default;
};

/// As a ROS node describes the type: with defaults, and without constants or comments.
TypeDescription describe(const Type& type);

/// Throws `BadDefinition` or `LimitExceeded`. Compare the result's hash with the one asked for.
TypePtr from_description(const TypeDescription& description, const Limits& limits = {});

/// Copies between a `TypeDescription` and the generated message, either way.
template <class To, class From>
To description_cast(const From& from) {
  const auto copy = [](const auto& source, auto& target) {
    target.type_name = source.type_name;
    for (const auto& [name, type, default_value] : source.fields) {
      target.fields.push_back(
          {name,
           {type.type_id, type.capacity, type.string_capacity, type.nested_type_name},
           default_value});
    }
  };
  To to;
  copy(from.type_description, to.type_description);
  for (const auto& referenced : from.referenced_type_descriptions) {
    copy(referenced, to.referenced_type_descriptions.emplace_back());
  }
  return to;
}

}  // namespace rozen
