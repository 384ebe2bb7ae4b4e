#include "graph_formats.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"

namespace rozen::cli {
namespace {

using inspect::Junction;
using inspect::NameKind;
using inspect::Topology;

struct Words {
  std::string_view noun;
  std::string_view verb;
};

Words words_for(NameKind kind, bool offers) {
  if (kind == NameKind::Topic)
    return offers ? Words{"publisher", "publishes"} : Words{"subscriber", "subscribes"};
  if (kind == NameKind::Service)
    return offers ? Words{"server", "serves"} : Words{"client", "calls"};
  return offers ? Words{"server", "performs"} : Words{"client", "requests"};
}

/// Messages flow from publishers, and requests to servers.
bool is_source(NameKind kind, bool offers) { return offers == (kind == NameKind::Topic); }

std::vector<std::string> nodes_at(const Junction& junction, bool offers) {
  const auto& nodes = offers ? junction.offering : junction.using_it;
  return {nodes.begin(), nodes.end()};
}

/// How many nodes have each name.
std::map<std::string, std::size_t> count_nodes(const Topology& graph) {
  std::map<std::string, std::size_t> counts;
  for (const std::string& node : graph.nodes) ++counts[node];
  return counts;
}

std::string dot_text(std::string_view text) {
  std::string out;
  for (const char letter : printable(valid_utf8(text))) {
    if (letter == '"' || letter == '\\') out += '\\';
    out += letter;
    if (letter == '&') out += "amp;";
  }
  return out;
}

/// Mermaid reads labels as Markdown and HTML, so all but the plainest characters become entities.
std::string mermaid_text(std::string_view text) {
  const std::u32string letters = code_points_of(printable(valid_utf8(text)));
  const auto is_plain = [&](std::size_t i) {
    return i < letters.size() && letters[i] < 128 &&
           std::isalnum(static_cast<int>(letters[i])) != 0;
  };
  std::string out;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const bool joins_words = letters[i] == '_' && is_plain(i - 1) && is_plain(i + 1);
    if (is_plain(i) || joins_words || letters[i] == '/') {
      out += static_cast<char>(letters[i]);
    } else {
      out += formatted("#{};", static_cast<std::uint32_t>(letters[i]));
    }
  }
  return out;
}

/// A language for diagrams. Names from the network appear only in labels, never as identifiers.
struct Notation {
  std::string (*escape)(std::string_view);
  std::string_view line_break;
  /// What stands before and after a label, for each `NameKind`.
  std::array<std::pair<std::string_view, std::string_view>, 4> shapes;
  std::string_view arrow;
};

std::string draw(const Topology& graph, const Notation& notation) {
  std::string out;
  const auto declare = [&](const std::string& id, NameKind kind, const std::string& label) {
    const auto& [before, after] = notation.shapes.at(static_cast<std::size_t>(kind));
    out += formatted("  {}{}\"{}\"{}\n", id, before, label, after);
  };
  std::map<std::string, std::string> ids;
  for (const auto& [node, count] : count_nodes(graph)) {
    const std::string id = formatted("node{}", ids.size());
    ids[node] = id;
    declare(id, NameKind::Node,
            notation.escape(node) + (count == 1 ? "" : formatted(" ({} nodes)", count)));
  }
  std::size_t number = 0;
  for (const Junction& junction : graph.junctions) {
    const std::string id = formatted("{}{}", to_string(junction.kind), number++);
    std::string label = notation.escape(junction.name);
    for (const std::string& type : junction.types)
      label.append(notation.line_break).append(notation.escape(type));
    declare(id, junction.kind, label);
    for (const bool offers : {true, false}) {
      const bool inward = is_source(junction.kind, offers);
      for (const std::string& node : nodes_at(junction, offers)) {
        out += formatted("  {} {} {}\n", inward ? ids.at(node) : id, notation.arrow,
                         inward ? id : ids.at(node));
      }
    }
  }
  return out;
}

}  // namespace

std::string graph_as_text(const Topology& graph) {
  std::map<std::string, std::string> lines;
  for (const NameKind kind : {NameKind::Topic, NameKind::Service, NameKind::Action}) {
    for (const bool offers : {true, false}) {
      for (const Junction& junction : graph.junctions) {
        if (junction.kind != kind) continue;
        const auto others = nodes_at(junction, !offers);
        std::string line = formatted("  {:<10} {} [{}]", words_for(kind, offers).verb,
                                     junction.name, join(junction.types, ", "));
        if (!others.empty()) {
          line += (is_source(kind, offers) ? " -> " : " <- ") + join(others, ", ");
        } else if (!offers) {
          line += formatted(" (no {})", words_for(kind, true).noun);
        }
        for (const std::string& node : nodes_at(junction, offers))
          lines[node] += printable(line) + "\n";
      }
    }
  }
  std::string out;
  for (const auto& [node, count] : count_nodes(graph)) {
    out += formatted("{}{}\n{}", printable(node), count == 1 ? "" : formatted(" ({} nodes)", count),
                     lines[node]);
  }
  return out;
}

std::string graph_as_json(const Topology& graph) {
  std::string out;
  for (const std::string& node : graph.nodes)
    out += formatted(R"({{"kind":"node","name":{}}})", json_string(node)) + "\n";
  for (const Junction& junction : graph.junctions) {
    out += formatted(R"({{"kind":"{}","name":{},"types":{})", to_string(junction.kind),
                     json_string(junction.name), json_array(junction.types));
    for (const bool offers : {true, false}) {
      out += formatted(R"(,"{}s":{})", words_for(junction.kind, offers).noun,
                       json_array(nodes_at(junction, offers)));
    }
    out += "}\n";
  }
  return out;
}

std::string graph_as_dot(const Topology& graph) {
  const Notation dot{dot_text,
                     "\\n",
                     {{{" [label=", ", shape=ellipse]"},
                       {" [label=", ", shape=box]"},
                       {" [label=", ", shape=hexagon]"},
                       {" [label=", ", shape=box, peripheries=2]"}}},
                     "->"};
  return "digraph ros {\n  rankdir=LR\n" + draw(graph, dot) + "}\n";
}

std::string graph_as_mermaid(const Topology& graph) {
  const Notation mermaid{
      mermaid_text, "<br>", {{{"([", "])"}, {"[", "]"}, {"{{", "}}"}, {"[[", "]]"}}}, "-->"};
  return "flowchart LR\n" + draw(graph, mermaid);
}

std::string change_as_text(const inspect::Role& role, bool present) {
  std::string line = (present ? "+ " : "- ") + role.node;
  if (role.kind != NameKind::Node)
    line += formatted(" {} {} [{}]", words_for(role.kind, role.offers).verb, role.name, role.type);
  return printable(line) + "\n";
}

std::string change_as_json(const inspect::Role& role, bool present) {
  std::string line =
      formatted(R"({{"change":"{}","kind":"{}","node":{})", present ? "added" : "removed",
                to_string(role.kind), json_string(role.node));
  if (role.kind != NameKind::Node) {
    line += formatted(R"(,"role":"{}","name":{},"type":{})", words_for(role.kind, role.offers).noun,
                      json_string(role.name), json_string(role.type));
  }
  return line + "}\n";
}

}  // namespace rozen::cli
