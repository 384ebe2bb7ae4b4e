#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "module.hpp"
#include "rozen/qos.hpp"
#include "support/interruption.hpp"

// The rules for living in a Python process: its lock, signals, exit and forks.

namespace rozen::python {

/// Gives up the GIL. Throws `Closed` in a forked child, and once the interpreter is leaving, since
/// a thread that took the GIL back after that would be ended in the middle of our code.
class Unlocked {
 public:
  explicit Unlocked(Interruption::Check check = nullptr);
  Unlocked(const Unlocked&) = delete;
  ~Unlocked();

 private:
  Interruption interruption_;
  PyThreadState* state_;
};

/// Takes the GIL. Unlike nanobind's, it lets the interpreter exit past a callback that never ends.
class Locked {
 public:
  Locked() : state_(PyGILState_Ensure()) {}
  Locked(const Locked&) = delete;
  ~Locked() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

template <class Work>
auto unlocked(const Work& work) {
  const Unlocked released;
  return work();
}

/// Runs Python's signal handlers on the main thread, and is null on others.
Interruption::Check signal_check();

/// For work that waits for replies or for the graph.
template <class Work>
auto interruptible(const Work& work) {
  const Unlocked released(signal_check());
  return work();
}

/// Whether Zenoh's threads were left behind by a fork, or the interpreter is leaving.
bool is_unusable();
void check_usable();

using Seconds = std::optional<double>;

/// None is for ever. Throws `InvalidArgument` for NaN.
Duration duration_of(Seconds seconds);

/// How long one stretch of a wait may be: on the main thread, short enough for Ctrl-C.
Duration longest_stretch();

/// Repeats `attempt(duration)`, without the GIL, until it gives something, gives up early or the
/// time is over. Signal handlers run in between.
template <class Attempt>
auto wait(Seconds timeout, const Attempt& attempt) {
  const SteadyTime deadline = deadline_after(duration_of(timeout));
  const Duration stretch = longest_stretch();
  for (SteadyTime now = SteadyClock::now();;) {
    const SteadyTime until = now + std::min<Duration>(deadline - now, stretch);
    auto result = unlocked([&] { return attempt(until - now); });
    if (result) return result;
    now = SteadyClock::now();
    if (now < until || now >= deadline) return result;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

/// A Python object that any thread may copy or drop, with or without the GIL.
class Kept {
 public:
  explicit Kept(nb::handle object);

  /// Needs the GIL.
  nb::handle get() const { return object_.get(); }
  /// Takes the GIL.
  template <class... Arguments>
  void call(Arguments&&... arguments) const {
    const Locked locked;
    run(std::forward<Arguments>(arguments)...);
  }
  /// Needs the GIL. Raises `TypeError` for a coroutine, which nothing would await.
  template <class... Arguments>
  void run(Arguments&&... arguments) const {
    const nb::object result = get()(std::forward<Arguments>(arguments)...);
    if (PyCoro_CheckExact(result.ptr())) [[unlikely]]
      refuse_coroutine(result);
  }

 private:
  [[noreturn]] static void refuse_coroutine(nb::handle coroutine);

  std::shared_ptr<PyObject> object_;
};

/// Holds a handle for Python. It is destroyed without the GIL, which a callback that it waits for
/// may need; or not at all, where that would hang.
template <class T>
class Held {
 public:
  explicit Held(T value) : value_(std::make_unique<T>(std::move(value))) {}
  Held(Held&&) noexcept = default;
  ~Held() {
    if (!value_ || is_unusable()) {
      [[maybe_unused]] const T* const leaked = value_.release();
    } else {
      unlocked([&] { value_.reset(); });
    }
  }

  T& operator*() const { return *value_; }
  T* operator->() const { return value_.get(); }

  void close() const {
    if (!is_unusable()) unlocked([&] { value_->close(); });
  }

 private:
  std::unique_ptr<T> value_;
};

/// Makes a handle without the GIL.
template <class Make>
auto hold(const Make& make) {
  return Held(unlocked(make));
}

}  // namespace rozen::python
