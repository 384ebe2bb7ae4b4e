#include "handles.hpp"
#include "support/report.hpp"

using namespace rozen;
using namespace rozen::c;

struct rozen_parameters {
  void close() {
    if (auto* client = std::get_if<ParameterClient>(&source)) client->close();
  }

  std::variant<Parameters, ParameterClient> source;
};

rozen::c::Value::Value(ParameterValue value)
    : rozen_value{static_cast<rozen_value_type>(value.type()), nullptr, 0}, held(std::move(value)) {
  const auto point_to = [&](const auto& list) {
    elements = list.data();
    count = list.size();
  };
  const auto point_to_strings = [&](std::span<const std::string> texts) {
    for (const std::string& text : texts)
      strings.push_back({reinterpret_cast<const std::uint8_t*>(text.c_str()), text.size()});
    point_to(strings);
  };
  std::visit(
      [&]<class T>(const T& contents) {
        if constexpr (std::is_arithmetic_v<T>) {
          point_to(std::span(&contents, 1));
        } else if constexpr (std::is_same_v<T, std::string>) {
          point_to_strings({&contents, 1});
        } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
          point_to_strings(contents);
        } else if constexpr (std::is_same_v<T, std::vector<bool>>) {
          bools.assign(contents.begin(), contents.end());
          point_to(bools);
        } else if constexpr (!std::is_same_v<T, std::monostate>) {
          point_to(contents);
        }
      },
      held.variant());
}

namespace {

template <class T>
std::vector<T> list_of(const rozen_value& value) {
  if (value.count == 0) return {};
  const auto* const first = static_cast<const T*>(GIVEN(value.elements));
  return std::vector<T>(first, first + value.count);
}

std::vector<std::string> strings_of(const rozen_value& value) {
  std::vector<std::string> texts;
  for (const rozen_bytes& text : list_of<rozen_bytes>(value)) {
    texts.emplace_back(text.size != 0 ? reinterpret_cast<const char*>(GIVEN(text.data)) : "",
                       text.size);
  }
  return texts;
}

ParameterValue value_of(const rozen_value& value) {
  if (value.type >= ROZEN_BOOL && value.type <= ROZEN_STRING && value.count != 1)
    fail(ErrorCode::InvalidArgument, "a value that is no array has 1 element, not {}", value.count);
  switch (value.type) {
    case ROZEN_NOT_SET: return {};
    case ROZEN_BOOL: return static_cast<bool>(list_of<bool>(value).front());
    case ROZEN_INTEGER: return list_of<std::int64_t>(value).front();
    case ROZEN_DOUBLE: return list_of<double>(value).front();
    case ROZEN_STRING: return strings_of(value).front();
    case ROZEN_BYTE_ARRAY: return list_of<std::uint8_t>(value);
    case ROZEN_BOOL_ARRAY: return list_of<bool>(value);
    case ROZEN_INTEGER_ARRAY: return list_of<std::int64_t>(value);
    case ROZEN_DOUBLE_ARRAY: return list_of<double>(value);
    case ROZEN_STRING_ARRAY: return strings_of(value);
  }
  fail(ErrorCode::InvalidArgument, "{} is no type of value", static_cast<int>(value.type));
}

ParameterDescriptor descriptor_of(const rozen_parameter_options& options) {
  ParameterDescriptor descriptor{
      .description = options.description != nullptr ? options.description : "",
      .read_only = options.read_only};
  const rozen_value& range = options.range;
  if (range.type == ROZEN_INTEGER_ARRAY && range.count == 2) {
    const auto ends = list_of<std::int64_t>(range);
    descriptor.integer_range = {ends[0], ends[1]};
  } else if (range.type == ROZEN_DOUBLE_ARRAY && range.count == 2) {
    const auto ends = list_of<double>(range);
    descriptor.double_range = {ends[0], ends[1]};
  } else if (range.type != ROZEN_NOT_SET) {
    fail(ErrorCode::InvalidArgument, "a range is an array of two integers or two doubles");
  }
  return descriptor;
}

}  // namespace

rozen_error* rozen_parameters_open(rozen_node* node, const char* owner,
                                   rozen_parameters** parameters) {
  return giving(parameters, [&] {
    Node& asker = GIVEN(node)->node;
    return owner != nullptr ? make<rozen_parameters>(asker.parameter_client(owner))
                            : make<rozen_parameters>(asker.parameters());
  });
}

rozen_error* rozen_parameter_declare(rozen_parameters* own, const char* name,
                                     const rozen_value* standard,
                                     const rozen_parameter_options* options, rozen_value** value) {
  return giving(value, [&] {
    const auto* parameters = std::get_if<Parameters>(&GIVEN(own)->source);
    if (parameters == nullptr)
      fail(ErrorCode::InvalidArgument, "only its own node can declare a parameter");
    return make<Value>(parameters->declare(GIVEN(name), value_of(*GIVEN(standard)),
                                           descriptor_of(or_defaults(options))));
  });
}

rozen_error* rozen_parameter_get(rozen_parameters* parameters, const char* name,
                                 rozen_value** value) {
  return giving(value, [&] {
    return make<Value>(std::visit([&](const auto& source) { return source.get(GIVEN(name)); },
                                  GIVEN(parameters)->source));
  });
}

rozen_error* rozen_parameter_set(rozen_parameters* parameters, const char* name,
                                 const rozen_value* value) {
  return guarded([&] {
    std::visit([&](const auto& source) { source.set(GIVEN(name), value_of(*GIVEN(value))); },
               GIVEN(parameters)->source);
  });
}

rozen_error* rozen_parameter_names(rozen_parameters* parameters, rozen_value** names) {
  return giving(names, [&] {
    return make<Value>(std::visit([](const auto& source) { return source.list().names; },
                                  GIVEN(parameters)->source));
  });
}

rozen_error* rozen_parameters_watch(rozen_parameters* parameters,
                                    void (*on_change)(void*, const char*, const rozen_value*),
                                    rozen_user user, rozen_handle** watch) {
  return giving(watch, user, [&](const User& kept) {
    const auto tell = [on_change = GIVEN(on_change), kept](const ParameterEvent& event) {
      for (const auto* changes : {&event.declared, &event.changed, &event.undeclared}) {
        for (const auto& [name, value] : *changes) {
          const Value lent(changes == &event.undeclared ? ParameterValue() : value);
          on_change(kept.get(), name.c_str(), &lent);
        }
      }
    };
    return make<rozen_handle>(false, [&](const auto&) {
      return std::visit([&](const auto& source) { return source.on_change(tell); },
                        GIVEN(parameters)->source);
    });
  });
}
