// Type descriptions, as a line for each type's name and then one for each of its fields:
// `name,type id,capacity,string capacity,nested type,default`.

#include "messages.hpp"
#include "support/strings.hpp"

void rozen::fuzz::try_input(std::string_view input) {
  std::vector<TypeDescription::Individual> types;
  for (const std::string_view line : split(input, '\n')) {
    const auto parts = split(line, ',');
    if (parts.size() < 6 || types.empty()) {
      types.push_back({std::string(line)});
      continue;
    }
    const auto number = [&](std::size_t index) {
      return parse_integer<std::uint64_t>(parts[index]).value_or(0);
    };
    types.back().fields.push_back(
        {std::string(parts[0]),
         {static_cast<std::uint8_t>(number(1)), number(2), number(3), std::string(parts[4])},
         std::string(parts[5].begin(), line.end())});
  }
  const TypeDescription description{types.front(), {types.begin() + 1, types.end()}};
  if (const auto type = attempt([&] { return from_description(description); }))
    check_type(*type, {});
}
