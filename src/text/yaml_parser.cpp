#include <yaml.h>

#include <algorithm>
#include <map>
#include <memory>
#include <new>

#include "cdr/value_rules.hpp"
#include "support/report.hpp"
#include "text/parsers.hpp"

namespace rozen::text {
namespace {

using Form = Document::Form;

std::string_view view(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

[[noreturn]] void refuse(const yaml_mark_t& mark, std::string_view reason) {
  fail(ErrorCode::BadValue, "the value is not valid YAML or JSON: {} at line {}, column {}", reason,
       mark.line + 1, mark.column + 1);
}

Form form_of(const yaml_event_t& scalar) {
  const std::string_view tag = view(scalar.data.scalar.tag);
  if (tag.empty())
    return scalar.data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? Form::Bare : Form::Quoted;
  if (tag == YAML_STR_TAG || tag == "!") return Form::Quoted;
  if (tag == "tag:yaml.org,2002:binary") return Form::Base64;
  if (tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG || tag == YAML_BOOL_TAG || tag == YAML_NULL_TAG)
    return Form::Bare;
  refuse(scalar.start_mark, "unknown tag " + cdr::excerpt(tag));
}

class Parser {
 public:
  Parser(std::string_view text, const Limits& limits)
      : document_(limits), heaviest_(free_weight + weight_per_byte * text.size()) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    const char* const bytes = text.empty() ? "" : text.data();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(bytes),
                                 text.size());
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { yaml_parser_delete(&parser_); }

  Document parse() && {
    while (true) {
      yaml_event_t event;
      if (yaml_parser_parse(&parser_, &event) == 0) refuse_syntax();
      const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> owner(&event, yaml_event_delete);
      if (event.type == YAML_STREAM_END_EVENT) return std::move(document_);
      handle(event);
    }
  }

 private:
  // A node weighs 1 and its text. Aliases may repeat things, but only in proportion to the input.
  static constexpr std::size_t free_weight = 1 << 16;
  static constexpr std::size_t weight_per_byte = 16;

  struct Anchored {
    Document::Node node;
    std::size_t weight;
    std::size_t height;
  };
  struct Open {
    std::string anchor;
    std::size_t weight_before;
    std::size_t height;
  };

  [[noreturn]] void refuse_syntax() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser_.error != YAML_READER_ERROR) refuse(parser_.problem_mark, parser_.problem);
    fail(ErrorCode::BadValue, "the value is not valid YAML or JSON: {} at byte {}", parser_.problem,
         parser_.problem_offset);
  }

  void handle(const yaml_event_t& event) {
    if (event.type == YAML_DOCUMENT_START_EVENT) ++documents_;
    switch (event.type) {
      case YAML_SCALAR_EVENT: return scalar(event);
      case YAML_ALIAS_EVENT: return alias(event);
      case YAML_SEQUENCE_START_EVENT:
        return open(event, Form::List, event.data.sequence_start.anchor);
      case YAML_MAPPING_START_EVENT: return open(event, Form::Map, event.data.mapping_start.anchor);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: return close();
      default: return;
    }
  }

  void check_first_document(const yaml_event_t& event) const {
    if (documents_ > 1) {
      fail(ErrorCode::BadValue, "expected one message, but another starts at line {}",
           event.start_mark.line + 1);
    }
  }

  void scalar(const yaml_event_t& event) {
    const std::string_view text(reinterpret_cast<const char*>(event.data.scalar.value),
                                event.data.scalar.length);
    // The `---` that closes a message of `topic echo` starts an empty document.
    if (documents_ > 1 && text.empty()) return;
    check_first_document(event);
    weight_ += 1 + text.size();
    remember(view(event.data.scalar.anchor),
             {document_.add_scalar(form_of(event), text), 1 + text.size(), 0});
  }

  void alias(const yaml_event_t& event) {
    check_first_document(event);
    const std::string_view name = view(event.data.alias.anchor);
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) refuse(event.start_mark, "unknown alias " + cdr::excerpt(name));
    const Anchored& anchored = found->second;
    weight_ += anchored.weight;
    if (weight_ > heaviest_) {
      fail(ErrorCode::LimitExceeded,
           "aliases make the value more than {} times as large as its text", weight_per_byte);
    }
    document_.repeat(anchored.node, anchored.height);
    remember("", anchored);
  }

  void open(const yaml_event_t& event, Form form, const yaml_char_t* anchor) {
    check_first_document(event);
    document_.open(form);
    open_.push_back({std::string(view(anchor)), weight_++, 1});
  }

  void close() {
    const Open closed = std::move(open_.back());
    open_.pop_back();
    remember(closed.anchor, {document_.close(), weight_ - closed.weight_before, closed.height});
  }

  void remember(std::string_view anchor, const Anchored& finished) {
    if (!open_.empty()) open_.back().height = std::max(open_.back().height, finished.height + 1);
    if (!anchor.empty()) anchors_.insert_or_assign(std::string(anchor), finished);
  }

  yaml_parser_t parser_{};
  Document document_;
  std::vector<Open> open_;
  std::map<std::string, Anchored, std::less<>> anchors_;
  std::size_t documents_ = 0;
  std::size_t weight_ = 0;
  std::size_t heaviest_;
};

}  // namespace

Document parse_yaml(std::string_view text, const Limits& limits) {
  return Parser(text, limits).parse();
}

}  // namespace rozen::text
