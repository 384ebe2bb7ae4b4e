#pragma once

#include <ranges>
#include <string_view>

#include "text/document.hpp"

namespace rozen::bag {

/// A part of a document. What is absent, or of another form than is asked for, reads as empty.
class Yaml {
 public:
  using Form = text::Document::Form;

  explicit Yaml(const text::Document& document) : Yaml(document, document.root()) {}

  bool is_map() const { return node_.form == Form::Map; }
  bool is_list() const { return node_.form == Form::List; }
  std::string_view scalar() const { return node_.is_scalar() ? document_->text(node_) : ""; }

  std::vector<Yaml> elements() const { return children_of(Form::List); }
  std::vector<std::pair<std::string_view, Yaml>> entries() const {
    std::vector<std::pair<std::string_view, Yaml>> all;
    for (const auto pair : children_of(Form::Map) | std::views::chunk(2))
      all.emplace_back(pair[0].scalar(), pair[1]);
    return all;
  }
  Yaml operator[](std::string_view key) const {
    for (const auto& [name, value] : entries()) {
      if (name == key) return value;
    }
    return {*document_, {Form::Bare, 0, 0}};
  }

 private:
  Yaml(const text::Document& document, text::Document::Node node)
      : document_(&document), node_(node) {}

  std::vector<Yaml> children_of(Form form) const {
    std::vector<Yaml> all;
    if (node_.form != form) return all;
    for (const auto& child : document_->children(node_)) all.push_back({*document_, child});
    return all;
  }

  const text::Document* document_;
  text::Document::Node node_;
};

}  // namespace rozen::bag
