#pragma once

#include <memory>
#include <utility>

namespace rozen {

namespace endpoint {

class Closable {
 public:
  virtual ~Closable() = default;
  // From any thread, any number of times. A parent takes all its children through each step before
  // the next, so that a callback which is still running finds the other handles open.

  /// Ends the waits that a callback may be in.
  virtual void interrupt() noexcept {}
  /// Waits for a running callback, and starts no other.
  virtual void stop_callbacks() noexcept {}
  /// All three steps.
  virtual void close() noexcept = 0;
};

}  // namespace endpoint

/// Owns a node, endpoint or timer, which ends when its handle is closed or destroyed. Using it
/// afterwards throws `Closed`.
class [[nodiscard]] Handle {
 public:
  Handle() = default;
  explicit Handle(std::shared_ptr<endpoint::Closable> core) : core_(std::move(core)) {}
  Handle(Handle&&) noexcept = default;
  Handle& operator=(Handle&& other) noexcept {
    if (this == &other) return *this;
    close();
    core_ = std::move(other.core_);
    return *this;
  }
  ~Handle() { close(); }

  /// When this returns, no callback of the handle's is running or will start. From within that
  /// callback it returns at once. Thread-safe.
  void close() noexcept {
    if (core_) core_->close();
  }

 protected:
  template <class Core>
  Core& core() const {
    if (!core_) throw_empty();
    return static_cast<Core&>(*core_);
  }

 private:
  [[noreturn]] static void throw_empty();

  std::shared_ptr<endpoint::Closable> core_;
};

/// Calls back periodically until it is closed.
class [[nodiscard]] Timer : public Handle {
 public:
  using Handle::Handle;
};

}  // namespace rozen
