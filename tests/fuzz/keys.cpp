// A data key, an attachment, a name or a remap rule.

#include "target.hpp"
#include "wire/key_format.hpp"
#include "wire/remap.hpp"

void rozen::fuzz::try_input(std::string_view input) {
  const wire::KeyFormat& format = wire::rmw_zenoh_format();
  if (const auto key = format.parse_data_key(input))
    require(input.starts_with(key->path), "a key starts with its path", input, key->path);
  // This format reads rmw_zenoh's too.
  if (const auto attachment = wire::ros2dds_format().read_attachment(bytes_of(input))) {
    wire::AttachmentBuffer buffer{};
    require(format.read_attachment(format.write_attachment(*attachment, buffer)) == attachment,
            "an attachment reads back");
  }

  const auto require_full = [](const std::string& name) {
    require_equal(name, wire::expand_name(name, "/other", "other"), "a full name stays as it is");
  };
  if (const auto name = attempt([&] { return wire::expand_name(input, "/ns", "node"); }))
    require_full(*name);
  if (const auto rule = attempt([&] { return wire::parse_remap_rule(input); })) {
    const std::span rules(&*rule, 1);
    attempt([&] { return wire::remap_node(rules, "/ns", "node"); });
    const auto name = attempt(
        [&] { return wire::resolve_name(rules, wire::NameKind::Topic, "in", "/ns", "node"); });
    if (name) require_full(*name);
  }
  attempt([&] {
    wire::check_node_pattern(input);
    return wire::matches_node(input, "/a/b/a/b/a/b/a/b/a/b/a/b/a/b/a/b/node");
  });
}
