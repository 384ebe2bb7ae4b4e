// Makes one call of a parameter client for each line of input, and prints its result as JSON.

#include <iostream>
#include <nlohmann/json.hpp>
#include <rozen/rozen.hpp>

namespace {

using nlohmann::json;

json plain(const std::vector<rozen::Parameter>& parameters) {
  json result = json::object();
  for (const auto& [name, value] : parameters) result[name] = json::parse(to_json(value));
  return result;
}

/// From pairs of a name and YAML.
std::vector<rozen::Parameter> parameters_of(const json& pairs) {
  std::vector<rozen::Parameter> parameters;
  for (const json& pair : pairs) {
    parameters.push_back({pair[0], rozen::parse_parameter_value(pair[1].get<std::string>())});
  }
  return parameters;
}

json perform(rozen::Context& context, const rozen::ParameterClient& client, const json& call) {
  json result = json::array();
  const std::string verb = call[0];
  if (verb == "get") {
    for (const auto& value : client.get_each(call[1]))
      result.push_back(json::parse(to_json(value)));
  } else if (verb == "types") {
    result = client.types(call[1]);
  } else if (verb == "describe") {
    for (const auto& one : client.describe(call[1])) {
      result.push_back({one.type, one.description, one.read_only});
      if (const auto& range = one.integer_range) {
        result.back().push_back({range->from, range->to, range->step});
      }
    }
  } else if (verb == "list") {
    const auto [names, prefixes] = client.list(call[1], call[2]);
    result = {{"names", names}, {"prefixes", prefixes}};
  } else if (verb == "set") {
    for (const auto& [successful, reason] : client.set_each(parameters_of(call[1]))) {
      result.push_back({{"successful", successful}, {"reason", reason}});
    }
  } else if (verb == "set_atomically") {
    client.set_atomically(parameters_of(call[1]));
  } else if (verb == "hear") {
    const auto listener = client.on_change([&](const rozen::ParameterEvent& event) {
      result = {plain(event.declared), plain(event.changed), plain(event.undeclared)};
    });
    context.spin_until([&] { return !result.empty(); }, std::chrono::seconds(40));
  }
  return result;
}

}  // namespace

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("asker", rozen::NodeOptions::bare());
  const auto client =
      node.parameter_client("/param_node", {.discovery_timeout = std::chrono::seconds(30)});
  for (std::string line; std::getline(std::cin, line);) {
    try {
      std::cout << perform(context, client, json::parse(line));
    } catch (const rozen::Error& error) {
      std::cout << json{{"error", error.what()}};
    }
    std::cout << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
