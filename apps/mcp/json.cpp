#include "mcp/json.hpp"

#include <map>

#include "support/report.hpp"

namespace rozen::mcp {
namespace {

/// nlohmann's own builder has no bound on nesting, and takes quadratic time for an ordered object.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  explicit Builder(std::size_t most_nesting) : most_nesting_(most_nesting), open_(1) {}

  Json take() { return std::move(open_.front().values.front()); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string&) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(binary_t&) override { return false; }
  bool start_array(std::size_t) override { return open(); }
  bool start_object(std::size_t) override { return open(); }
  bool end_array() override { return add(close().values); }

  bool key(std::string& name) override {
    Container& object = open_.back();
    object.next = object.places.emplace(std::move(name), object.values.size()).first->second;
    return true;
  }

  bool end_object() override {
    Container object = close();
    std::vector<const std::string*> names(object.values.size());
    for (const auto& [name, place] : object.places) names[place] = &name;
    Json::object_t fields;
    fields.reserve(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      fields.emplace_back(*names[i], std::move(object.values[i]));
    }
    return add(std::move(fields));
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    const std::string_view text = error.what();
    fail(ErrorCode::InvalidArgument, "not JSON: {}", head_of(text.substr(text.find(' ') + 1), 300));
  }

 private:
  struct Container {
    Json::array_t values;
    std::map<std::string, std::size_t> places;
    std::size_t next = 0;
  };

  bool add(Json value) {
    Container& container = open_.back();
    if (container.next == container.values.size()) container.values.emplace_back();
    container.values[container.next++] = std::move(value);
    return true;
  }

  bool open() {
    if (open_.size() > most_nesting_) {
      fail(ErrorCode::LimitExceeded, "the JSON nests deeper than {} (--max-value-nesting)",
           most_nesting_);
    }
    open_.emplace_back();
    return true;
  }

  Container close() {
    Container container = std::move(open_.back());
    open_.pop_back();
    return container;
  }

  std::size_t most_nesting_;
  std::vector<Container> open_;
};

}  // namespace

Json parse_json(std::string_view text, std::size_t most_nesting) {
  // The parser would take it for the end.
  if (text.find('\0') != std::string_view::npos) {
    fail(ErrorCode::InvalidArgument, "not JSON: it holds a NUL byte");
  }
  Builder builder(most_nesting);
  Json::sax_parse(text, &builder);
  return builder.take();
}

std::string to_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const Json& field(const Json& object, std::string_view name) {
  static const Json none;
  const auto found = object.find(name);
  return found == object.end() ? none : *found;
}

std::string excerpt(const Json& value) {
  constexpr std::size_t most_bytes = 80;
  const std::string text = to_text(value);
  return text.size() <= most_bytes ? text : std::string(head_of(text, most_bytes)) + "…";
}

std::string_view head_of(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  while (most_bytes > 0 && (text[most_bytes] & 0xC0) == 0x80) --most_bytes;
  return text.substr(0, most_bytes);
}

}  // namespace rozen::mcp
