#include "types/hash.hpp"

#include <sha2.h>

#include <array>
#include <utility>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/kinds.hpp"

namespace rozen {
namespace {

// The hash is of this very text, spaces and key order included, so no JSON library may write it.
void append_description(std::string& json, const Type& type) {
  json += formatted(R"({{"type_name": "{}", "fields": [)", type.name);
  std::string_view separator;
  for (const Field& field : described_fields(type)) {
    json += formatted(R"({}{{"name": "{}", "type": {{"type_id": {}, "capacity": {}, )"
                      R"("string_capacity": {}, "nested_type_name": "{}"}}}})",
                      std::exchange(separator, ", "), field.name, type_id_of(field), field.capacity,
                      field.string_capacity, field.nested ? field.nested->name : "");
  }
  json += "]}";
}

}  // namespace

std::string hash_of(const Type& type) {
  std::string json = R"({"type_description": )";
  append_description(json, type);
  json += R"(, "referenced_type_descriptions": [)";
  std::string_view separator;
  for (const TypePtr& nested : nested_types(type)) {
    json += std::exchange(separator, ", ");
    append_description(json, *nested);
  }
  json += "]}";

  SHA2_CTX context;
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256Init(&context);
  SHA256Update(&context, reinterpret_cast<const std::uint8_t*>(json.data()), json.size());
  SHA256Final(digest.data(), &context);
  return "RIHS01_" + to_hex(digest);
}

}  // namespace rozen
