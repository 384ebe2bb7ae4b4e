#pragma once

#include "endpoint/endpoint_request.hpp"
#include "rozen/client.hpp"
#include "rozen/publisher.hpp"
#include "rozen/subscription.hpp"
#include "wire/names.hpp"

namespace rozen::endpoint {

/// A node as its endpoints know it: a place in the graph, and the parent that they close with.
/// Thread-safe.
class Host : public Closable, public std::enable_shared_from_this<Host> {
 public:
  /// `node` has its name, namespace and enclave.
  Host(std::shared_ptr<ContextCore> shared, Entity node, std::vector<RemapRule> remaps,
       CallbackGroup standard_group, std::function<Time()> clock);

  void interrupt() noexcept override;
  void stop_callbacks() noexcept override { children_.take_through(&Closable::stop_callbacks); }
  void close() noexcept override;

  /// Waits for something in the graph. False on timeout; throws `Closed` if the node closes.
  bool await(const std::function<bool()>& condition, Duration timeout) const;

  /// Expands and remaps.
  std::string resolve(std::string_view name, wire::NameKind kind = wire::NameKind::Topic) const;

  RawPublisher publisher(std::string_view topic, const EndpointType& type,
                         PublisherOptions options = {});
  RawSubscription subscribe(std::string_view topic, const EndpointType& type,
                            SampleCallback callback, SubscriptionOptions options = {});
  Service service(std::string_view name, const EndpointType& type, RequestHandler handler,
                  const ServiceOptions& options = {});
  RawClient client(std::string_view name, const EndpointType& type,
                   const ClientOptions& options = {});

  template <GeneratedMessage T>
  Publisher<T> publisher(std::string_view topic, PublisherOptions options = {}) {
    return Publisher<T>(publisher(topic, EndpointType::of(codec_of<T>), std::move(options)));
  }
  template <GeneratedService S, class Handler>
  Service service(std::string_view name, Handler handler, const ServiceOptions& options = {}) {
    return service(name, EndpointType::of<S>(), request_handler<S>(std::move(handler)), options);
  }

  /// For an endpoint whose name is final, such as one from the graph. Throws `Closed`.
  EndpointRequest request(std::string full_name, const EndpointType& type,
                          const std::optional<CallbackGroup>& chosen) const;
  std::shared_ptr<Task> task(const std::optional<CallbackGroup>& chosen = {}) const {
    return std::make_shared<Task>(chosen.value_or(group).core());
  }

  /// Gives a child its handle, and closes it with the node, before those that are older.
  template <class ChildHandle>
  ChildHandle adopt(const std::shared_ptr<Closable>& child) {
    children_.add(child);
    return ChildHandle(child);
  }

  const std::shared_ptr<ContextCore> context;
  const Entity entity;
  const CallbackGroup group;
  /// The node's time. A copy stays valid after the node.
  const std::function<Time()> now;

 private:
  [[noreturn]] void throw_closed() const;

  const std::vector<RemapRule> remaps_;
  Children children_;
  std::atomic<bool> interrupted_{false};
  std::atomic<bool> closed_{false};
  std::unique_ptr<transport::Declaration> announcement_;
};

}  // namespace rozen::endpoint
