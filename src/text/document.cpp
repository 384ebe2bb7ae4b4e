#include "text/document.hpp"

#include <utility>

#include "support/report.hpp"
#include "text/parsers.hpp"

namespace rozen::text {

Document::Node Document::add_scalar(Form form, std::string_view text) {
  pending_.push_back({form, text_.size(), text.size()});
  text_ += text;
  return pending_.back();
}

void Document::open(Form form) {
  check_depth(1);
  open_.push_back({form, pending_.size(), 0});
}

Document::Node Document::close() {
  const Node opened = open_.back();
  open_.pop_back();
  const Node node{opened.form, children_.size(), pending_.size() - opened.begin};
  children_.insert(children_.end(), pending_.end() - static_cast<std::ptrdiff_t>(node.size),
                   pending_.end());
  pending_.resize(opened.begin);
  pending_.push_back(node);
  return node;
}

void Document::repeat(const Node& node, std::size_t height) {
  check_depth(height);
  pending_.push_back(node);
}

void Document::check_depth(std::size_t added) const {
  if (open_.size() + added > deepest_) {
    fail(ErrorCode::LimitExceeded, "the value nests more than {} deep, the limit `value_nesting`",
         deepest_);
  }
}

Document parse_document(std::string_view text, const Limits& limits) {
  // YAML 1.1 lacks parts of JSON, such as escaped surrogate pairs and raw DEL in strings.
  if (auto json = parse_json(text, limits)) return std::move(*json);
  return parse_yaml(text, limits);
}

}  // namespace rozen::text
