#pragma once

// What the files of this folder share in using zenoh-c. No other folder includes this.

#include <zenoh.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "rozen/payload.hpp"

namespace rozen::transport {

/// Whether this thread is running exit handlers or destroying its locals, after which Zenoh aborts
/// on it.
bool thread_is_ending();
void call_on_new_thread(const std::function<void()>& work);

/// For what may happen in a destructor: a last message, or a drop.
template <class Work>
void call_zenoh(Work work) {
  if (thread_is_ending()) [[unlikely]]
    return call_on_new_thread(work);
  work();
}

/// Call before the first use of Zenoh.
void initialize_zenoh();

/// Drops a `z_owned_*` value.
template <class T>
class Owned {
 public:
  Owned() { z_internal_null(&value_); }
  Owned(Owned&& other) noexcept : value_(other.value_) { z_internal_null(&other.value_); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Owned() {
    if (*this) call_zenoh([this] { z_drop(z_move(value_)); });
  }

  explicit operator bool() const { return z_internal_check(value_); }
  /// For a constructor to fill.
  T* out() { return &value_; }
  auto loan() const { return z_loan(value_); }
  auto loan_mut() { return z_loan_mut(value_); }
  auto move() { return z_move(value_); }

 private:
  T value_;
};

using SharedSession = std::shared_ptr<Owned<z_owned_session_t>>;

/// Zenoh's own words on this thread's last failure.
std::string last_error();

/// Throws `Transport` unless `result` is success.
void check(z_result_t result, std::string_view action, std::string_view subject);

/// A key expression that is known to be valid.
class Key {
 public:
  /// Throws `InvalidArgument`.
  explicit Key(std::string_view text);
  const z_loaned_keyexpr_t* loan() const { return key_.loan(); }
  std::string_view text() const;

 private:
  Owned<z_owned_keyexpr_t> key_;
};

inline std::string_view view(const z_loaned_string_t* text) {
  return {z_string_data(text), z_string_len(text)};
}
std::string_view view(const z_loaned_keyexpr_t* key);
std::string to_string(const z_id_t& id);
std::string to_string(const z_loaned_bytes_t* bytes);

void report_callback_failure(const std::exception& error) noexcept;

/// A Zenoh closure that owns `callback`, and destroys it after its last call.
template <class Closure, class Argument, class Callback>
Owned<Closure> make_closure(Callback callback) {
  Owned<Closure> closure;
  z_closure(
      closure.out(),
      +[](Argument argument, void* context) {
        try {
          (*static_cast<Callback*>(context))(argument);
        } catch (const std::exception& error) {
          report_callback_failure(error);
        }
      },
      +[](void* context) { delete static_cast<Callback*>(context); },
      new Callback(std::move(callback)));
  return closure;
}

template <class Callback>
Owned<z_owned_closure_sample_t> sample_closure(Callback callback) {
  return make_closure<z_owned_closure_sample_t, z_loaned_sample_t*>(std::move(callback));
}

/// `on_end` runs after the last reply, when the query has ended in any way.
template <class OnReply, class OnEnd>
Owned<z_owned_closure_reply_t> reply_closure(OnReply on_reply, OnEnd on_end) {
  std::shared_ptr<void> end(nullptr, [on_end = std::move(on_end)](void*) { on_end(); });
  return make_closure<z_owned_closure_reply_t, z_loaned_reply_t*>(
      [on_reply = std::move(on_reply), end = std::move(end)](z_loaned_reply_t* reply) {
        on_reply(reply);
      });
}

}  // namespace rozen::transport
