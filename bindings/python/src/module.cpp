#include "module.hpp"

#include "rozen/error.hpp"

namespace rozen::python {
namespace {

void translate(const std::exception_ptr& exception, void* /*context*/) try {
  std::rethrow_exception(exception);
} catch (const Error& error) {
  const nb::object type =
      nb::module_::import_("rozen.errors").attr("BY_CODE")[static_cast<int>(error.code())];
  PyErr_SetObject(type.ptr(), text(error.what()).ptr());
}

}  // namespace
}  // namespace rozen::python

NB_MODULE(_native, module) {
  using namespace rozen::python;
  // Classes of messages, and what a forked child inherits, live to the end.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  bind_interpreter(module);
  bind_messages(module);
  bind_context(module);
  bind_node(module);
  bind_topics(module);
  bind_services(module);
  bind_actions(module);
  bind_parameters(module);
  bind_frames(module);
  bind_recordings(module);
}
