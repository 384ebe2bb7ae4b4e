// A line of MCP, from its framing to the arguments of a tool. No tool runs.

#include "mcp/argument.hpp"
#include "mcp/streams.hpp"
#include "target.hpp"

void rozen::fuzz::try_input(std::string_view input) {
  using namespace mcp;
  constexpr std::size_t most_nesting = 16;
  Line line(2048, most_nesting);
  line.append(input.substr(0, input.size() / 2));
  line.append(input.substr(input.size() / 2));
  const auto outline = attempt([&] { return parse_json(line.outline()); });
  if (!line.refusal().empty()) return;
  const auto request = attempt([&] { return parse_json(line.text()); });
  if (!request) return;
  // The server counts on the line for the nesting.
  const std::string text = to_text(parse_json(line.text(), most_nesting));
  require_equal(text, to_text(parse_json(text)), "JSON reads back");
  if (const Json& id = field(*request, "id"); id.is_primitive())
    require(outline && field(*outline, "id") == id, "the outline has the id", line.outline());
  excerpt(*request);

  static const std::vector<Argument> declared{
      Argument("topic", Argument::String, "").required(),
      Argument("level", Argument::String, "").one_of({"info", "warn"}).fallback("info"),
      Argument("fields", Argument::Strings, ""),
      Argument("count", Argument::Integer, "").within(1, 100),
      Argument("index", Argument::Integer, ""),
      Argument("timeout", Argument::Number, "").clamped(0, 30),
      Argument("wait", Argument::Boolean, ""),
      Argument("parameters", Argument::Object, ""),
      Argument("message", Argument::Any, "")};
  const Json& arguments = field(field(*request, "params"), "arguments");
  if (!arguments.is_object() && !arguments.is_null()) return;
  if (const auto valid = attempt([&] { return Argument::validate(declared, arguments); }))
    require_equal(to_text(*valid), to_text(Argument::validate(declared, *valid)),
                  "valid arguments stay as they are");
}
