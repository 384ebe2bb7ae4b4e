#pragma once

#include "endpoint/introspector.hpp"
#include "endpoint/misfits.hpp"
#include "transport/query.hpp"

namespace rozen::endpoint {

/// A server's waiting requests, and the way to its handler. Zenoh's threads, responders and clients
/// of the same context all share it, so it holds nothing of the context. Thread-safe.
class RequestQueue : public std::enable_shared_from_this<RequestQueue> {
 public:
  RequestQueue(const EndpointRequest& request, const ServiceOptions& options,
               std::shared_ptr<Introspector> introspector);

  void start(RequestHandler handler);
  void push(transport::Incoming&& incoming, std::unique_ptr<transport::Query> query);
  /// See `Task::lend_thread`. The request is that of a client of this context.
  void lend_thread(const Gid& client, std::int64_t sequence);

  void stop_callbacks() { task_->cancel(); }
  /// Ends the waiting requests.
  void close();

  ServiceStatistics statistics() const;

 private:
  friend class Obligation;

  struct Request {
    Sample sample;
    std::unique_ptr<transport::Query> query;
  };
  using Lock = std::unique_lock<std::mutex>;

  /// Takes the request out of the queue, and gives up the lock.
  void handle(Lock& lock, const std::deque<Request>::iterator& position,
              const RequestHandler& handler);
  void count_failure(std::string_view reason);

  const std::string name_;
  const wire::KeyFormat& format_;
  const std::shared_ptr<const Misfits> misfits_;  // May be null.
  const std::size_t most_requests_;
  const std::size_t most_bytes_;
  const std::size_t message_limit_;
  const std::optional<Converter> request_converter_;
  const std::optional<Converter> response_converter_;
  const std::shared_ptr<Introspector> introspector_;
  const std::shared_ptr<Task> task_;
  std::weak_ptr<RequestHandler> handler_;  // The task owns it.

  mutable std::mutex mutex_;
  std::deque<Request> requests_;
  std::size_t bytes_ = 0;
  ServiceStatistics statistics_;
  std::atomic<bool> closed_{false};
};

/// The servers of one key in this context, which its clients reach around Zenoh. Thread-safe.
class LocalService {
 public:
  void add(std::shared_ptr<RequestQueue> server) {
    const std::lock_guard lock(mutex_);
    servers_.push_back(std::move(server));
  }
  void remove(const std::shared_ptr<RequestQueue>& server) {
    const std::lock_guard lock(mutex_);
    std::erase(servers_, server);
  }
  std::vector<std::shared_ptr<RequestQueue>> servers() const {
    const std::lock_guard lock(mutex_);
    return servers_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<RequestQueue>> servers_;
};

}  // namespace rozen::endpoint
