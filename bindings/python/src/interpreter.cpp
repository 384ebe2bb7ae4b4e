#include "interpreter.hpp"

#include <pthread.h>

#include <cmath>
#include <mutex>
#include <thread>
#include <vector>

#include "support/report.hpp"

namespace rozen::python {
namespace {

// All under the GIL.
bool has_used_zenoh = false;
bool is_forked = false;
bool is_leaving = false;
std::size_t unlocked_threads = 0;
unsigned long main_thread = 0;

/// Waiting for the GIL could deadlock on a thread that holds one of the library's locks.
struct Dropped {
  std::mutex mutex;
  std::vector<PyObject*> objects;
  std::atomic<bool> any{false};
};

Dropped& dropped() {
  static auto* const instance = new Dropped;
  return *instance;
}

void release_dropped() {
  if (!dropped().any.exchange(false)) return;
  std::unique_lock lock(dropped().mutex);
  const auto objects = std::exchange(dropped().objects, {});
  lock.unlock();
  for (PyObject* object : objects) Py_DECREF(object);
}

void drop(PyObject* object) {
  const std::lock_guard lock(dropped().mutex);
  dropped().objects.push_back(object);
  dropped().any = true;
}

/// For `atexit`, after all contexts have closed and so ended their waits.
void leave() {
  is_leaving = true;
  const SteadyTime give_up = deadline_after(std::chrono::seconds(2));
  while (!is_forked && unlocked_threads != 0 && SteadyClock::now() < give_up) {
    const nb::gil_scoped_release released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

bool is_unusable() { return is_forked || is_leaving; }

void check_usable() {
  if (is_forked) {
    fail(ErrorCode::Closed,
         "rozen cannot be used after a fork: Zenoh's threads stayed in the parent. Use "
         "multiprocessing's 'spawn' or "
         "'forkserver', or fork before the first node is made");
  }
  if (is_leaving) fail(ErrorCode::Closed, "the interpreter is exiting");
}

Unlocked::Unlocked(Interruption::Check check) : interruption_(check) {
  check_usable();
  has_used_zenoh = true;
  ++unlocked_threads;
  state_ = PyEval_SaveThread();
}

Unlocked::~Unlocked() {
  PyEval_RestoreThread(state_);
  --unlocked_threads;
  if (dropped().any.load(std::memory_order_relaxed)) {
    const nb::error_scope pending;
    release_dropped();
  }
}

Duration duration_of(Seconds seconds) {
  constexpr double endless = 1e9;
  if (seconds && std::isnan(*seconds)) fail(ErrorCode::InvalidArgument, "a time must not be NaN");
  if (!seconds || *seconds >= endless) return forever;
  return std::chrono::round<Duration>(std::chrono::duration<double>(std::max(*seconds, 0.0)));
}

Interruption::Check signal_check() {
  if (PyThread_get_thread_ident() != main_thread) return nullptr;
  return [] {
    const Locked locked;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
}

Duration longest_stretch() { return signal_check() != nullptr ? Interruption::period : forever; }

Kept::Kept(nb::handle object) : object_(object.inc_ref().ptr(), drop) {}

void Kept::refuse_coroutine(nb::handle coroutine) {
  coroutine.attr("close")();
  throw nb::type_error(
      "a callback gave a coroutine, which nothing awaits. Where async is allowed, pass the `async "
      "def` itself");
}

void bind_interpreter(nb::module_& module) {
  main_thread = nb::cast<unsigned long>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  pthread_atfork(nullptr, nullptr, [] {
    is_forked = has_used_zenoh;
    main_thread = PyThread_get_thread_ident();
  });
  module.def("leave", leave);
}

}  // namespace rozen::python
