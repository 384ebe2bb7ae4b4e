#include <algorithm>
#include <nlohmann/json.hpp>

#include "access/policy.hpp"
#include "endpoint/settings.hpp"
#include "params/yaml_reader.hpp"
#include "support/files.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::access {
namespace {

using nlohmann::ordered_json;

constexpr std::size_t most_bytes = std::size_t{16} << 20;

struct List {
  const char* key;
  Names Role::* member;
  bool says_who = false;
};

constexpr std::array lists{List{"certificates", &Role::certificates, true},
                           List{"interfaces", &Role::interfaces, true},
                           List{"nodes", &Role::nodes},
                           List{"publish", &Role::publish},
                           List{"subscribe", &Role::subscribe},
                           List{"serve", &Role::serve},
                           List{"call", &Role::call},
                           List{"serve_actions", &Role::serve_actions},
                           List{"call_actions", &Role::call_actions},
                           List{"all", &Role::all}};

class PolicyParser {
 public:
  PolicyParser(std::string_view text, std::string_view origin) : yaml_(text, origin) {}

  Policy parse() && {
    Policy policy;
    for_each_key("a policy is a map with `roles`", [&](const std::string& key) {
      if (key == "domain") {
        yaml_.next();
        policy.domain = located([&] { return endpoint::parse_domain(text()); });
      } else if (key == "roles") {
        for_each_key("`roles` is a map from each role's name to what it may do",
                     [&](const std::string& name) { policy.roles[name] = read_role(name); });
      } else {
        refuse_key(key, {"domain", "roles"});
      }
    });
    if (yaml_.next() != YAML_STREAM_END_EVENT) yaml_.refuse("there is more than one document");
    if (policy.roles.empty()) yaml_.refuse("it has no roles, so nobody could do anything");
    return policy;
  }

 private:
  template <class Read>
  void for_each_key(std::string_view shape, Read read) {
    if (yaml_.next() != YAML_MAPPING_START_EVENT) yaml_.refuse(shape);
    Names seen;
    while (yaml_.next() != YAML_MAPPING_END_EVENT) {
      const std::string key = text();
      if (!seen.insert(key).second) yaml_.refuse(formatted("'{}' comes twice", key));
      read(key);
    }
  }

  Role read_role(const std::string& name) {
    Role role;
    bool is_for_anyone = false;
    for_each_key("a role is a map, such as {publish: [/odom]}", [&](const std::string& key) {
      if (const auto list = std::ranges::find(lists, key, &List::key); list != lists.end()) {
        role.*list->member = read_list(*list);
      } else if (key == "anyone") {
        yaml_.next();
        const ParameterValue value = yaml_.value();
        if (value.type() != ParameterType::Bool) yaml_.refuse("`anyone` is true or false");
        is_for_anyone = std::get<bool>(value.variant());
      } else {
        std::vector<std::string> known{"anyone"};
        for (const List& other : lists) known.emplace_back(other.key);
        refuse_key(key, known);
      }
      if (is_for_anyone && !role.is_for_anyone())
        yaml_.refuse("a role for anyone takes no certificates or interfaces");
    });
    if (role.is_for_anyone() && !is_for_anyone) role.certificates = {name};
    return role;
  }

  /// One name stands for a list of it.
  Names read_list(const List& list) {
    Names names;
    const auto add = [&] {
      const std::string name = text();
      names.insert(list.says_who ? name : located([&] { return normalize_pattern(name); }));
    };
    if (yaml_.next() != YAML_SEQUENCE_START_EVENT) {
      add();
      return names;
    }
    while (yaml_.next() != YAML_SEQUENCE_END_EVENT) add();
    // An empty one would fit every link.
    if (list.says_who && names.empty()) yaml_.refuse(formatted("`{}` names nobody", list.key));
    return names;
  }

  std::string text() const {
    if (yaml_.type() != YAML_SCALAR_EVENT || trim(yaml_.scalar()).empty())
      yaml_.refuse("a name is missing here; an empty list is written []");
    return std::string(yaml_.scalar());
  }

  template <class Read>
  std::invoke_result_t<Read> located(Read read) const try {
    return read();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::InvalidArgument) throw;
    yaml_.refuse(error.what());
  }

  [[noreturn]] void refuse_key(const std::string& key,
                               const std::vector<std::string>& known) const {
    yaml_.refuse(formatted("unknown key '{}'; did you mean '{}'?", key, nearest(key, known)));
  }

  params::YamlReader yaml_;
};

}  // namespace

Policy load_policy(const std::string& path) {
  const std::string text = read_up_to(path, most_bytes, ErrorCode::BadValue);
  if (text.size() > most_bytes)
    fail(ErrorCode::LimitExceeded, "{}: larger than the limit of {} bytes", path, most_bytes);
  return PolicyParser(text, path).parse();
}

std::string to_yaml(const Policy& policy) {
  std::string out = policy.domain ? formatted("domain: {}\n", *policy.domain) : "";
  out += "roles:\n";
  for (const auto& [name, role] : policy.roles) {
    out += formatted("  {}:\n{}", ordered_json(name).dump(),
                     role.is_for_anyone() ? "    anyone: true\n" : "");
    for (const List& list : lists) {
      if ((role.*list.member).empty()) continue;
      out += formatted("    {}:\n", list.key);
      for (const std::string& entry : role.*list.member)
        out += formatted("      - {}\n", list.says_who ? ordered_json(entry).dump() : entry);
    }
  }
  return out;
}

std::string to_json(const Policy& policy) {
  ordered_json out;
  if (policy.domain) out["domain"] = *policy.domain;
  for (const auto& [name, role] : policy.roles) {
    ordered_json& entry = out["roles"][name];
    if (role.is_for_anyone()) entry["anyone"] = true;
    for (const List& list : lists) {
      if (!(role.*list.member).empty()) entry[list.key] = role.*list.member;
    }
  }
  return out.dump();
}

}  // namespace rozen::access
