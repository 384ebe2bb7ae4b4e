#pragma once

#include <yaml.h>

#include <string>
#include <string_view>

#include "rozen/error.hpp"
#include "rozen/parameter_value.hpp"

namespace rozen::params {

/// Steps through YAML, and types its values as rcl does. It keeps the lines and scalar styles that
/// `text::Document` drops.
class YamlReader {
 public:
  /// Both must outlive it. Without an `origin`, messages give no place.
  YamlReader(std::string_view text, std::string_view origin);
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader();

  /// Passes over the starts and ends of documents.
  yaml_event_type_t next();
  yaml_event_type_t type() const { return event_.type; }
  std::string_view scalar() const;
  /// Whether this is a scalar with neither text nor quotes.
  bool is_blank() const;
  /// Reads the scalar or list that starts here.
  ParameterValue value();

  /// Such as `robot.yaml:12`.
  std::string place() const { return place(event_.start_mark.line); }
  [[noreturn]] void refuse(std::string_view reason, ErrorCode code = ErrorCode::BadValue) const;

 private:
  std::string place(std::size_t line) const;
  std::size_t line_at(std::size_t offset) const;
  /// Points out a likely cause that an editor does not show.
  std::string hint() const;
  [[noreturn]] void refuse_syntax() const;
  ParameterValue typed_scalar() const;
  template <class Element>
  auto list_of();

  std::string_view text_;
  std::string_view origin_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace rozen::params
