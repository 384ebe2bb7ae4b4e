#include "rozen/publisher.hpp"

#include "endpoint/publisher_core.hpp"

namespace rozen {

using Core = endpoint::PublisherCore;

void RawPublisher::publish(const Payload& payload) { core<Core>().publish(payload); }
void RawPublisher::publish(Loan loan) { core<Core>().publish_loaned(loan.payload_); }
Loan RawPublisher::loan(std::size_t size) { return core<Core>().loan(size); }

bool RawPublisher::wait_for_subscribers(std::size_t count, Duration timeout) const {
  return core<Core>().wait_for_subscribers(count, timeout);
}

std::size_t RawPublisher::subscriber_count() const {
  core<Core>().check_open();
  return core<Core>().matched();
}

void RawPublisher::assert_liveliness() { core<Core>().assert_liveliness(); }
const Entity& RawPublisher::entity() const { return core<Core>().entity(); }

void RawPublisher::publish_object(const void* message) { core<Core>().publish(message, nullptr); }

void RawPublisher::publish_object(std::shared_ptr<const void> message) {
  const void* object = message.get();
  core<Core>().publish(object, std::move(message));
}

Loan RawPublisher::loan_object(const void* message) { return core<Core>().loan(message); }
bool RawPublisher::has_local_subscribers() const { return core<Core>().has_local_subscribers(); }

}  // namespace rozen
