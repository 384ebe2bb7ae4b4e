#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/limits.hpp"

namespace rozen::text {

/// YAML or JSON, parsed. Scalars stay text: only a field's type can tell what `5` or `no` is.
class Document {
 public:
  enum class Form : std::uint8_t { Bare, Quoted, Base64, List, Map };

  struct Node {
    Form form;
    std::size_t begin;
    std::size_t size;

    bool is_scalar() const { return form != Form::List && form != Form::Map; }
  };

  explicit Document(const Limits& limits) : deepest_(limits.value_nesting) {}

  /// An empty bare scalar if the text held nothing.
  Node root() const { return pending_.empty() ? Node{Form::Bare, 0, 0} : pending_.front(); }
  std::string_view text(const Node& scalar) const {
    return std::string_view(text_).substr(scalar.begin, scalar.size);
  }
  /// A list's elements, or a map's keys and values in turn.
  std::span<const Node> children(const Node& node) const {
    return std::span(children_).subspan(node.begin, node.size);
  }

  // A parser reports what it finds, in order.

  Node add_scalar(Form form, std::string_view text);
  /// Throws `LimitExceeded` if it nests too deeply.
  void open(Form form);
  Node close();
  /// Adds a node again, sharing its children, of which there are `height` levels.
  void repeat(const Node& node, std::size_t height);

 private:
  void check_depth(std::size_t added) const;

  std::size_t deepest_;
  std::string text_;
  std::vector<Node> children_;
  std::vector<Node> pending_;  // The children so far of all that is open.
  std::vector<Node> open_;     // Their `begin` counts in `pending_`.
};

/// Throws `BadValue` with the line and column of a mistake, or `LimitExceeded`.
Document parse_document(std::string_view text, const Limits& limits);

}  // namespace rozen::text
