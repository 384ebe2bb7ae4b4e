#pragma once

#include "transport/config.hpp"

namespace rozen::transport {

/// A session in router mode, which is safe to close at any moment.
class RouterSession {
 public:
  /// Throws `Transport`.
  explicit RouterSession(const Config& config);
  RouterSession(const RouterSession&) = delete;
  ~RouterSession();

  const z_loaned_session_t* loan() const { return session_->loan(); }

 private:
  class Departures;

  SharedSession session_;
  std::shared_ptr<Departures> departures_;
};

}  // namespace rozen::transport
