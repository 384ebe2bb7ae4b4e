#include "wire/names.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::wire {
namespace {

constexpr std::size_t longest_node_name = 255;
constexpr std::size_t longest_namespace = 245;
constexpr std::size_t longest_full_name = 247;

struct Subject {
  std::string_view what;
  std::string_view text;

  [[noreturn]] void refuse(std::string_view reason) const {
    fail(ErrorCode::InvalidArgument, "invalid {} '{}': {}", what, text, reason);
  }

  void check_length(std::string_view name, std::size_t longest) const {
    if (name.size() > longest) refuse(formatted("it is longer than {} characters", longest));
  }

  void check_token(std::string_view token) const {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto is_allowed = [&](char c) {
      return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    };
    if (token.empty()) refuse("it is empty, ends in '/' or has '//'");
    if (is_digit(token.front())) refuse(formatted("'{}' starts with a digit", token));
    if (!std::ranges::all_of(token, is_allowed)) {
      refuse(formatted("'{}' may have only letters, digits and underscores", token));
    }
  }

  void check_path(std::string_view path, std::size_t longest) const {
    check_length(path, longest);
    for (const std::string_view token : split(path.substr(1), '/')) check_token(token);
  }
};

std::string substitute(const Subject& subject, std::string_view ns, std::string_view node) {
  std::string result;
  std::string_view rest = subject.text;
  for (std::size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
    const std::size_t close = rest.find('}', open);
    const std::string_view variable = rest.substr(open, close - open + 1);
    if (variable != "{node}" && variable != "{ns}" && variable != "{namespace}") {
      subject.refuse("only {node}, {ns} and {namespace} can be substituted");
    }
    result.append(rest.substr(0, open)).append(variable == "{node}" ? node : ns);
    rest.remove_prefix(close + 1);
  }
  return result.append(rest);
}

}  // namespace

void check_node_name(std::string_view name) {
  const Subject subject{"node name", name};
  subject.check_length(name, longest_node_name);
  subject.check_token(name);
}

std::string normalize_namespace(std::string_view ns) {
  std::string full = formatted("{}{}", ns.starts_with('/') ? "" : "/", ns);
  if (full != "/") Subject{"namespace", ns}.check_path(full, longest_namespace);
  return full;
}

std::string expand_name(std::string_view name, std::string_view ns, std::string_view node) {
  const Subject subject{"name", name};
  const std::string_view prefix = ns == "/" ? "" : ns;
  std::string full = substitute(subject, ns, node);
  if (full == "~" || full.starts_with("~/")) {
    full = formatted("{}/{}{}", prefix, node, full.substr(1));
  } else if (!full.starts_with('/')) {
    full = formatted("{}/{}", prefix, full);
  }
  subject.check_path(full, longest_full_name);
  return full;
}

bool is_hidden(std::string_view name) {
  return name.starts_with('_') || name.find("/_") != std::string_view::npos;
}

}  // namespace rozen::wire
