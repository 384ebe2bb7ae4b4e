#include "inspect/message_table.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::inspect {

MessageTable::MessageTable(const TextCodec& codec, const std::vector<std::string>& fields,
                           const Limits& limits) {
  const Field whole{.kind = Kind::Nested, .nested = codec.type()};
  if (fields.empty()) add("", whole, false);
  for (const std::string& path : fields) {
    const Field* field = &whole;
    for (const std::string_view step : split(path, '.')) {
      const std::span<const Field> within =
          field->nested ? field->nested->fields : std::span<const Field>();
      const auto found = std::ranges::find(within, step.substr(0, step.find('[')), &Field::name);
      if (found == within.end())
        fail(ErrorCode::BadValue, "{} has no field {}", codec.type()->name, path);
      field = &*found;
    }
    add(path, *field, path.ends_with(']'));
  }
  for (auto& [paths, is_json] : groups_)
    views_.emplace_back(codec, ViewOptions{std::move(paths)}, limits);
}

void MessageTable::add(const std::string& path, const Field& field, bool is_element) {
  constexpr std::size_t longest_array = 64;
  constexpr std::size_t most_columns = 1000;
  const bool is_single = is_element || field.arity == Arity::Single;
  const bool has_room = columns_.size() < most_columns;
  if (is_single && field.nested && !field.nested->fields.empty() && has_room) {
    for (const Field& inner : field.nested->fields)
      add(path.empty() ? inner.name : path + '.' + inner.name, inner, false);
  } else if (!is_single && field.arity == Arity::Array && field.capacity <= longest_array &&
             has_room) {
    for (std::size_t i = 0; i < field.capacity; ++i) add(formatted("{}[{}]", path, i), field, true);
  } else if (!path.empty()) {
    const bool is_json = !is_single || field.nested;
    if (is_json || groups_.empty() || groups_.back().second) groups_.push_back({{}, is_json});
    groups_.back().first.push_back(path);
    columns_.push_back(path);
  }
}

std::string MessageTable::cells(const Payload& payload) {
  std::string row;
  auto group = groups_.begin();
  for (MessageView& view : views_) {
    row += ',';
    if (!group++->second) {
      row += view.to_csv(payload);
      continue;
    }
    row += '"';
    for (const char letter : view.to_json(payload)) row.append(letter == '"' ? 2 : 1, letter);
    row += '"';
  }
  return row;
}

}  // namespace rozen::inspect
