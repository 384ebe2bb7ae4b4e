#include "node/dynamic_subscription.hpp"

#include "endpoint/subscription_core.hpp"
#include "node/type_descriptions.hpp"
#include "rozen/node.hpp"
#include "support/report.hpp"

namespace rozen {
namespace node {
namespace {

using endpoint::SubscriptionCore;

// A ROS node answers only while it spins, which it may not do yet.
constexpr std::chrono::seconds retry_pause{2};

class DynamicCore final : public endpoint::Closable {
 public:
  DynamicCore(endpoint::Host& host, std::string topic, DynamicCallback callback,
              SubscriptionOptions options)
      : host_(host.shared_from_this()),
        topic_(std::move(topic)),
        callback_(std::move(callback)),
        options_(std::move(options)),
        task_(host.context->background_task()),
        listening_(host.context->graph->listen(
            topic_, [task = task_](const Entity&, bool) { task->post(); })) {
    task_->start([this] {
      advance();
      return 0;
    });
  }
  ~DynamicCore() override { close(); }

  void interrupt() noexcept override {
    task_->cancel();
    const Lock lock(mutex_);
    closed_ = true;
    announce();
    if (subscription_) subscription_->interrupt();
  }
  void stop_callbacks() noexcept override {
    if (const auto open = subscription()) open->stop_callbacks();
  }
  void close() noexcept override {
    interrupt();
    if (const auto open = subscription()) open->close();
    std::call_once(released_, [&] {
      fetch_.reset();
      callback_ = nullptr;
    });
  }

  TypePtr type(Duration timeout) {
    Lock lock(mutex_);
    if (closed_)
      fail(ErrorCode::Closed, "the subscription to {} is closed, or its node or context is",
           topic_);
    changed_.wait_until(lock, deadline_after(timeout),
                        [&] { return layout_ || failure_ || closed_; });
    if (failure_ && !layout_) throw Error(*failure_);
    return closed_ ? nullptr : layout_;
  }

  void when_ready(std::function<void()> wake) {
    const Lock lock(mutex_);
    wakers_.push_back(std::move(wake));
    if (layout_ || failure_ || closed_) announce();
  }

  std::shared_ptr<SubscriptionCore> subscription() {
    const Lock lock(mutex_);
    return subscription_;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void announce() {
    changed_.notify_all();
    for (auto& wake : std::exchange(wakers_, {}))
      layout_ ? subscription_->when_ready(std::move(wake)) : wake();
  }

  void advance() try {
    if (layout_) return;
    if (fetch_ && fetch_->has_ended()) return adopt(std::exchange(fetch_, nullptr)->layout());
    const std::optional<Entity> publisher = fetch_ ? std::nullopt : next_publisher();
    if (!publisher) return;
    const TypePtr known = host_->context->registry.find(publisher->type, publisher->hash);
    if (!subscription_) subscribe({publisher->type, publisher->hash, known});
    if (known) return adopt(known);
    fetch_ = std::make_unique<TypeFetch>(*host_, *publisher, Node::type_timeout);
    fetch_->then([task = task_] { task->post(); });
  } catch (const Error& error) {
    if (error.code() == ErrorCode::Closed) return;
    host_->context->warn_once("layout of " + topic_, error.what());
    task_->post_at(deadline_after(retry_pause));
    const Lock lock(mutex_);
    failure_ = error;
    announce();
  }

  /// Of the subscription's type once it has one, and each in turn, since one may not answer.
  std::optional<Entity> next_publisher() {
    auto publishers = host_->context->graph->endpoints(topic_);
    std::erase_if(publishers, [&](const Entity& other) {
      if (other.kind != EntityKind::Publisher) return true;
      return subscription_ && (other.type != subscription_->entity().type ||
                               other.hash != subscription_->entity().hash);
    });
    if (publishers.empty()) return std::nullopt;
    return publishers[attempts_++ % publishers.size()];
  }

  void subscribe(const EndpointType& type) {
    auto opened = SubscriptionCore::open(host_->request(topic_, type, options_.group),
                                         callback_ != nullptr, options_);
    const Lock lock(mutex_);
    subscription_ = std::move(opened);
  }

  void adopt(const TypePtr& layout) {
    if (callback_) {
      subscription_->start([layout, callback = std::move(callback_)](const Sample& sample) {
        callback(sample, layout);
      });
    }
    const Lock lock(mutex_);
    layout_ = layout;
    announce();
  }

  const std::shared_ptr<endpoint::Host> host_;
  const std::string topic_;
  DynamicCallback callback_;
  const SubscriptionOptions options_;
  const std::shared_ptr<endpoint::Task> task_;
  const graph::Cache::Listening listening_;
  std::unique_ptr<TypeFetch> fetch_;
  std::size_t attempts_ = 0;
  std::once_flag released_;

  // Only the task writes the first three, so it reads them without the lock.
  std::mutex mutex_;
  std::shared_ptr<SubscriptionCore> subscription_;
  TypePtr layout_;
  std::optional<Error> failure_;
  bool closed_ = false;
  std::condition_variable changed_;
  std::vector<std::function<void()>> wakers_;
};

}  // namespace

DynamicSubscription subscribe_dynamic(endpoint::Host& host, std::string_view topic,
                                      DynamicCallback callback, SubscriptionOptions options) {
  return host.adopt<DynamicSubscription>(std::make_shared<DynamicCore>(
      host, host.resolve(topic), std::move(callback), std::move(options)));
}

}  // namespace node

using Core = node::DynamicCore;

TypePtr DynamicSubscription::type(Duration timeout) const { return core<Core>().type(timeout); }

std::optional<Sample> DynamicSubscription::receive(Duration timeout) {
  const SteadyTime deadline = deadline_after(timeout);
  if (!type(timeout)) return std::nullopt;
  return core<Core>().subscription()->receive(deadline - SteadyClock::now());
}

std::optional<Sample> DynamicSubscription::latest() {
  return type(Duration::zero()) ? core<Core>().subscription()->latest() : std::nullopt;
}

void DynamicSubscription::when_ready(std::function<void()> wake) {
  core<Core>().when_ready(std::move(wake));
}

SubscriptionStatistics DynamicSubscription::statistics() const {
  const auto subscription = core<Core>().subscription();
  return subscription ? subscription->statistics() : SubscriptionStatistics();
}

}  // namespace rozen
