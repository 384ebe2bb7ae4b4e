#include "transport/zenoh.hpp"

#include <cstdlib>
#include <future>
#include <mutex>

#include "support/report.hpp"

namespace rozen::transport {
namespace {

thread_local bool is_ending = false;

// `exit` destroys its thread's locals, Rust's among them, before any static. A static Context is
// destroyed before a handler that was registered while constructing it, so the handler is not
// enough.
struct ThreadEnd {
  ~ThreadEnd() { is_ending = true; }
};

bool watch_this_thread() {
  thread_local const ThreadEnd end;
  return true;
}

[[maybe_unused]] const bool main_thread_is_watched = watch_this_thread();

}  // namespace

bool thread_is_ending() { return is_ending; }

void call_on_new_thread(const std::function<void()>& work) {
  std::async(std::launch::async, work).get();
}

void initialize_zenoh() {
  watch_this_thread();
  static std::once_flag once;
  std::call_once(once, [] {
    std::atexit([] { is_ending = true; });
    // Left alone Zenoh logs nothing, and its own logger would write to stdout.
    if (!log_enabled(LogLevel::Debug)) return;
    zc_owned_closure_log_t closure;
    const auto forward = [](zc_log_severity_t, const z_loaned_string_t* text, void*) {
      log(LogLevel::Debug, view(text), "zenoh");
    };
    zc_closure_log(&closure, forward, nullptr, nullptr);
    zc_init_log_with_callback(ZC_LOG_SEVERITY_WARN, z_move(closure));
  });
}

std::string last_error() {
  z_view_string_t error;
  zc_get_last_error(&error);
  std::string text(view(z_loan(error)));
  // Each cause ends in " at /path/of/zenoh.rs:123.", which tells a user nothing.
  for (std::size_t at = 0; (at = text.find(" at /", at)) != std::string::npos;) {
    text.erase(at, text.find(' ', at + 4) - at);
  }
  return text;
}

void check(z_result_t result, std::string_view action, std::string_view subject) {
  if (result != Z_OK) fail(ErrorCode::Transport, "cannot {} {}: {}", action, subject, last_error());
}

Key::Key(std::string_view text) {
  if (z_keyexpr_from_substr(key_.out(), text.data(), text.size()) != Z_OK) {
    fail(ErrorCode::InvalidArgument, "'{}' is not a Zenoh key: {}", text, last_error());
  }
}

std::string_view Key::text() const { return view(loan()); }

std::string_view view(const z_loaned_keyexpr_t* key) {
  z_view_string_t text;
  z_keyexpr_as_view_string(key, &text);
  return view(z_loan(text));
}

std::string to_string(const z_id_t& id) {
  Owned<z_owned_string_t> text;
  z_id_to_string(&id, text.out());
  return std::string(view(text.loan()));
}

std::string to_string(const z_loaned_bytes_t* bytes) {
  std::string text(z_bytes_len(bytes), '\0');
  z_bytes_reader_t reader = z_bytes_get_reader(bytes);
  z_bytes_reader_read(&reader, reinterpret_cast<std::uint8_t*>(text.data()), text.size());
  return text;
}

void report_callback_failure(const std::exception& error) noexcept {
  log(LogLevel::Error, formatted("dropped what Zenoh delivered: {}", error.what()));
}

}  // namespace rozen::transport
