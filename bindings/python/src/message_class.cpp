#include "message_class.hpp"

#include <limits>
#include <unordered_map>

#include "message_arrays.hpp"
#include "message_values.hpp"
#include "messages.hpp"
#include "support/report.hpp"
#include "types/names.hpp"
#include "types/writers.hpp"

namespace rozen::python {
namespace {

// Whoever made the layout has applied a limit to its depth.
constexpr Limits class_limits{.type_nesting = std::numeric_limits<std::size_t>::max()};

// Never destroyed, since they hold Python objects.
auto& by_definition = *new std::unordered_map<std::string, std::unique_ptr<MessageClass>>;
auto& by_python_type = *new std::unordered_map<const PyTypeObject*, const MessageClass*>;

nb::object interned(const std::string& name) {
  return own(PyUnicode_InternFromString(name.c_str()));
}

nb::object alias_of(const std::string& name, const cdr::Record& record) {
  const bool reserved =
      nb::cast<bool>(nb::module_::import_("keyword").attr("iskeyword")(interned(name)));
  return interned(reserved && record.find(name + '_') == nullptr ? name + '_' : name);
}

nb::object initial_of(const cdr::Member& member) {
  const auto& literals = member.field->default_value;
  if (!literals) {
    if (member.arity != Arity::Single || member.nested != nullptr) return {};
    if (member.is_string()) return nb::str("");
    return cdr::with_number_type(member.kind, [](auto zero) { return to_python(zero); });
  }
  if (member.arity == Arity::Single) return to_python(member.kind, literals->front());
  nb::list elements;
  for (const Literal& literal : *literals) elements.append(to_python(member.kind, literal));
  return own(PyList_AsTuple(elements.ptr()));
}

/// The class of a service or an action, whose fields are its parts; null for a message.
nb::object new_interface_type(const MessageClass& made) {
  const Type& type = made.type();
  if (parts_of(type.name).category == "msg") return {};
  nb::dict parts;
  for (const Slot& slot : made.slots) {
    if (slot.nested != nullptr && slot.nested->type->name.starts_with(type.name + '_')) {
      parts[slot.nested->type->name.c_str() + type.name.size() + 1] =
          nb::handle(reinterpret_cast<PyObject*>(slot.nested_class->python_type));
    }
  }
  if (!parts.contains("Request") && !parts.contains("Goal")) return {};
  return nb::module_::import_("rozen.messages")
      .attr("_interface_class")(made.python_name.c_str(), parts);
}

nb::object new_python_type(MessageClass& made) {
  nb::object python_type = new_interface_type(made);
  made.is_message = !python_type.is_valid();
  if (!made.is_message) return python_type;

  python_type = new_message_type(made);
  for (const Constant& constant : made.type().constants) {
    const nb::object value = to_python(constant.kind, constant.value);
    nb::setattr(python_type, constant.name.c_str(), value);
    nb::setattr(python_type, alias_of(constant.name, made.plan.root()), value);
  }
  reinterpret_cast<PyTypeObject*>(python_type.ptr())->tp_flags |= Py_TPFLAGS_IMMUTABLETYPE;
  return python_type;
}

/// `nested` has the class of each field, or null.
const MessageClass& find_or_make(const TypePtr& type,
                                 const std::vector<const MessageClass*>& nested) {
  // A hash covers neither defaults nor constants.
  std::string definition = type->hash + msg_text(*type);
  for (const MessageClass* one : nested)
    definition += formatted(" {}", static_cast<const void*>(one));
  if (const auto known = by_definition.find(definition); known != by_definition.end())
    return *known->second;

  auto made = std::make_unique<MessageClass>(type);
  const cdr::Record& record = made->plan.root();
  for (const cdr::Member& member : record.members) {
    if (member.is_number() && member.arity != Arity::Single) import_numpy();
    const std::string& name = member.field->name;
    made->slots.push_back({member, nested[record.index_of(member)], interned(name),
                           alias_of(name, record), initial_of(member)});
  }
  made->python_type = reinterpret_cast<PyTypeObject*>(new_python_type(*made).release().ptr());
  by_python_type.emplace(made->python_type, made.get());
  // An import lets other threads run. If one was faster, this class stays behind unused.
  auto& kept = by_definition[definition];
  if (kept)
    std::ignore = made.release();
  else
    kept = std::move(made);
  return *kept;
}

const MessageClass& any_class_of(nb::handle python_class) {
  if (PyType_Check(python_class.ptr())) {
    for (const auto* type = reinterpret_cast<PyTypeObject*>(python_class.ptr()); type != nullptr;
         type = type->tp_base) {
      if (const auto found = by_python_type.find(type); found != by_python_type.end())
        return *found->second;
    }
  }
  raise(PyExc_TypeError, formatted("expected the class of a message, service or action, got {}",
                                   shown(python_class)));
}

}  // namespace

MessageClass::MessageClass(const TypePtr& layout) : plan(layout, class_limits) {
  const NameParts parts = parts_of(layout->name);
  short_name = parts.type;
  python_name = formatted("rozen.msgs.{}.{}.{}", parts.package, parts.category, parts.type);
}

nb::object class_of(const TypePtr& type) {
  const cdr::Plan plan(type, class_limits);
  std::vector<const MessageClass*> classes;
  for (const cdr::Record& record : plan.records()) {
    std::vector<const MessageClass*> nested;
    nested.reserve(record.members.size());
    for (const cdr::Member& member : record.members)
      nested.push_back(member.nested != nullptr ? classes[member.nested->index] : nullptr);
    classes.push_back(&find_or_make(TypePtr(type, record.type), nested));
  }
  return nb::borrow(reinterpret_cast<PyObject*>(classes.back()->python_type));
}

TypePtr layout_of(nb::handle message_class) { return any_class_of(message_class).plan.type(); }

const MessageClass& message_class_of(nb::handle python_class) {
  const MessageClass& found = any_class_of(python_class);
  if (!found.is_message) [[unlikely]] {
    raise(PyExc_TypeError,
          formatted("{} is no message: use one of its parts, such as `.{}`", found.type().name,
                    found.slots.size() > 3 ? "Goal" : "Request"));
  }
  return found;
}

}  // namespace rozen::python
