#include "rozen/parameters.hpp"

#include "params/store.hpp"

namespace rozen {

const ParameterValue* ParameterEvent::find(std::string_view name) const {
  const ParameterValue* last = nullptr;
  for (const auto* parameters : {&declared, &changed}) {
    for (const Parameter& parameter : *parameters) {
      if (parameter.name == name) last = &parameter.value;
    }
  }
  return last;
}

// A callback may destroy the node and this object, so calls that make one keep the store alive.

ParameterValue Parameters::declare(const std::string& name, ParameterValue standard,
                                   ParameterDescriptor descriptor) const {
  return std::shared_ptr(store_)->declare(name, std::move(standard), std::move(descriptor));
}

void Parameters::undeclare(const std::string& name) const {
  std::shared_ptr(store_)->undeclare(name);
}

void Parameters::set(const std::string& name, ParameterValue value) const {
  set_atomically({{name, std::move(value)}});
}

void Parameters::set_atomically(const std::vector<Parameter>& parameters) const {
  std::shared_ptr(store_)->set(parameters);
}

bool Parameters::has(std::string_view name) const { return store_->has(name); }

ParameterValue Parameters::get(std::string_view name) const {
  return std::move(store_->get({std::string(name)}).front().value);
}

std::vector<ParameterValue> Parameters::get_each(const std::vector<std::string>& names) const {
  std::vector<ParameterValue> values;
  for (auto& entry : store_->get(names)) values.push_back(std::move(entry.value));
  return values;
}

ParameterDescriptor Parameters::describe(std::string_view name) const {
  return std::move(store_->get({std::string(name)}).front().descriptor);
}

ParameterList Parameters::list(const std::vector<std::string>& prefixes,
                               std::uint64_t depth) const {
  return store_->list(prefixes, depth);
}

Handle Parameters::validate(ParameterValidator validator) const {
  return store_->validate(std::move(validator));
}

Handle Parameters::on_change(ParameterCallback callback) const {
  return store_->on_change(std::move(callback));
}

}  // namespace rozen
