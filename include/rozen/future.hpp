#pragma once

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "rozen/topic.hpp"

namespace rozen {

namespace endpoint {
class Outcome;
}

/// What all futures have in common. Thread-safe; copies are the same future.
class FutureBase {
 public:
  explicit FutureBase(std::shared_ptr<endpoint::Outcome> outcome) : outcome_(std::move(outcome)) {}

  /// Whether it has ended, with a value or an error.
  bool ready() const;
  /// False if it has not ended by then. It needs no executor to spin.
  bool wait(Duration timeout = forever) const;

  const std::shared_ptr<endpoint::Outcome>& outcome() const { return outcome_; }

 protected:
  const Sample& await_sample() const;
  void when_ready(std::function<void()> callback) const;

 private:
  std::shared_ptr<endpoint::Outcome> outcome_;
};

/// The end of a call. Dropping it does not take the request back.
template <class T>
class [[nodiscard]] Future : public FutureBase {
 public:
  using Read = std::function<T(const Sample&)>;

  Future(FutureBase base, Read read) : FutureBase(std::move(base)), read_(std::move(read)) {}

  /// Waits for the end, and returns the value or throws the `Error`.
  T get() const { return read_(await_sample()); }

  /// Calls back on the executor when it has ended, unless the client has closed.
  void then(std::function<void(const Future&)> callback) const {
    when_ready([self = *this, callback = std::move(callback)] { callback(self); });
  }

  /// The same call, with its value passed through `change` on each `get`.
  template <class Change, class Changed = std::invoke_result_t<const Change&, T>>
  Future<Changed> map(Change change) const {
    return {*this, [read = read_, change = std::move(change)](const Sample& sample) {
              return change(read(sample));
            }};
  }

 private:
  Read read_;
};

}  // namespace rozen
