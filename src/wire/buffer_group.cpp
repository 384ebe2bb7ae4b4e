#include "wire/buffer_group.hpp"

#include <algorithm>
#include <unordered_set>

#include "wire/qos.hpp"

namespace rozen::wire {
namespace {

bool holds_buffer(const Type& type, std::unordered_set<const Type*>& seen) {
  return seen.insert(&type).second && std::ranges::any_of(type.fields, [&](const Field& field) {
           if (field.nested) return holds_buffer(*field.nested, seen);
           return field.arity == Arity::Sequence &&
                  (field.kind == Kind::UInt8 || field.kind == Kind::Char);
         });
}

}  // namespace

bool holds_buffer(const Type& type) {
  std::unordered_set<const Type*> seen;
  return holds_buffer(type, seen);
}

bool joins_buffer_group(BufferGroup setting, const Type* layout, const Qos& qos) {
  if (setting == BufferGroup::Off || is_latched(qos)) return false;
  return setting == BufferGroup::Cpu || layout == nullptr || holds_buffer(*layout);
}

std::vector<BufferBackend> group_backends() { return {{.name = "cpu"}}; }

bool is_in_buffer_group(const Entity& subscription) {
  return subscription.backends.size() == 1 && subscription.backends.front().name == "cpu";
}

bool is_buffer_aware(const Entity& publisher) {
  return !publisher.backends.empty() && !is_latched(publisher.qos);
}

}  // namespace rozen::wire
