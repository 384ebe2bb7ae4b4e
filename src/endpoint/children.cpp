#include "endpoint/children.hpp"

#include "support/report.hpp"

namespace rozen {

void Handle::throw_empty() { fail(ErrorCode::Closed, "this handle is empty, or was moved from"); }

namespace endpoint {

void Children::add(const std::shared_ptr<Closable>& child) {
  std::unique_lock lock(mutex_);
  if (closed_) {
    lock.unlock();
    child->close();
    fail(ErrorCode::Closed, "the node or context is closed");
  }
  if (children_.size() == children_.capacity()) {
    std::erase_if(children_, [](const auto& known) { return known.expired(); });
    children_.reserve(2 * children_.size());
  }
  children_.push_back(child);
}

void Children::close_all() {
  for (const auto step : {&Closable::interrupt, &Closable::stop_callbacks, &Closable::close})
    take_through(step);
}

void Children::take_through(void (Closable::*step)() noexcept) {
  std::unique_lock lock(mutex_);
  closed_ = true;
  // A copy, so that a second closer also waits for every callback.
  const decltype(children_) newest_first(children_.rbegin(), children_.rend());
  lock.unlock();
  for (const std::weak_ptr<Closable>& known : newest_first) {
    if (const auto child = known.lock()) ((*child).*step)();
  }
}

}  // namespace endpoint
}  // namespace rozen
