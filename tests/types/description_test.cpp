#include <nlohmann/json.hpp>
#include <rozen/type_description_interfaces/msg/type_description.hpp>

#include "types/fixtures.hpp"

namespace rozen {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TypeDescription::FieldType, type_id, capacity, string_capacity,
                                   nested_type_name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TypeDescription::Field, name, type, default_value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TypeDescription::Individual, type_name, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TypeDescription, type_description, referenced_type_descriptions)

namespace {

TEST(Description, IsWhatRosNodesServe) {
  const Registry registry = standard_registry();
  std::ifstream file(ROZEN_VECTORS "/type_description.jsonl");
  std::string asked_hash;
  int replies = 0;
  for (std::string line; std::getline(file, line);) {
    const auto values = nlohmann::json::parse(line).at("values");
    asked_hash = values.value("type_hash", asked_hash);
    if (!values.value("successful", false)) continue;
    const auto served = values.at("type_description").get<TypeDescription>();
    const TypePtr type = from_description(served);
    EXPECT_EQ(type->hash, asked_hash);
    EXPECT_TRUE(describe(*type) == served) << type->name;
    EXPECT_TRUE(describe(*registry.get(type->name)) == served) << type->name;
    ++replies;
  }
  EXPECT_EQ(replies, 7);
}

TEST(Description, WritesDefaultsAsPythonDoes) {
  const auto description =
      describe(*parse("float32 a 1\nbool[1] b [true]\nstring[] c [x, \"it's\"]\nstring d 'x'"));
  std::vector<std::string> defaults;
  defaults.reserve(4);
  for (const auto& field : description.type_description.fields)
    defaults.push_back(field.default_value);
  EXPECT_EQ(defaults, (std::vector<std::string>{"1.0", "(True,)", "('x', \"it's\")", "x"}));
}

TEST(Description, PassesThroughTheGeneratedMessage) {
  const TypeDescription description = describe(*standard_registry().get("test_msgs/MultiNested"));
  const auto message =
      description_cast<type_description_interfaces::msg::TypeDescription>(description);
  EXPECT_EQ(message.type_description.type_name, "test_msgs/msg/MultiNested");
  EXPECT_TRUE(description_cast<TypeDescription>(message) == description);
}

TypePtr with_field(const TypeDescription::Field& field) {
  return from_description({{"pkg/msg/T", {field}}});
}

TEST(Description, RefusesWhatWouldBeHashedAsSomethingElse) {
  const std::vector<std::pair<TypeDescription::FieldType, std::string>> cases{
      {{0}, "type id 0"},
      {{12}, "type id 12"},
      {{21}, "type id 21"},
      {{17, 0, 5}, "no string"},
      {{200}, "type id 200"},
      {{1}, "nested type"},
      {{2, 0, 0, "pkg/msg/U"}, "nested type"},
      {{2, 3}, "size of 3"},
      {{50, 0}, "size of 0"},
      {{1, 0, 0, "pkg/U"}, "'pkg/U'"},
      {{1, 0, 0, "pkg/msg/U"}, "no definition"},
      {{1, 0, 0, "pkg/msg/T"}, "cycle"},
  };
  for (const auto& [type, cause] : cases) {
    EXPECT_TRUE(fails(ErrorCode::BadDefinition, {cause}, [&] { with_field({"a", type}); }));
  }
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"not a name"}, [] { with_field({"a\"", {2}}); }));
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"definition_bytes"},
                    [] { with_field({"a", {17}, std::string(1 << 20, 'x')}); }));
}

TEST(Description, KeepsATypeWhoseDefaultMakesNoSense) {
  const TypePtr type = with_field({"a", {2}, "300"});
  EXPECT_EQ(type->hash, parse("int8 a")->hash);
  EXPECT_FALSE(type->fields[0].default_value);
}

}  // namespace
}  // namespace rozen
