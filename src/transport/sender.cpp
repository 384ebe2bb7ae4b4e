#include "transport/sender.hpp"

#include <deque>

#include "transport/bytes.hpp"

namespace rozen::transport {
namespace {

constexpr std::uint64_t heartbeat_period_ms = 500;

z_publisher_options_t publisher_options(const SenderOptions& options) {
  z_publisher_options_t result;
  z_publisher_options_default(&result);
  result.reliability = options.reliable ? Z_RELIABILITY_RELIABLE : Z_RELIABILITY_BEST_EFFORT;
  result.congestion_control =
      options.lane == Lane::Lossless ? Z_CONGESTION_CONTROL_BLOCK : Z_CONGESTION_CONTROL_DROP;
  result.priority = options.lane == Lane::Lossless ? Z_PRIORITY_BACKGROUND
                    : options.lane == Lane::Bulk   ? Z_PRIORITY_DATA_LOW
                                                   : Z_PRIORITY_DATA;
  result.allowed_destination = options.reach_self ? Z_LOCALITY_ANY : Z_LOCALITY_REMOTE;
  return result;
}

class PlainSender final : public Sender {
 public:
  PlainSender(std::shared_ptr<Connection> connection, std::string_view key,
              const SenderOptions& options)
      : key_(key),
        opening_(std::move(connection), [this, options](const z_loaned_session_t* session) {
          z_publisher_options_t settings = publisher_options(options);
          check(z_declare_publisher(session, publisher_.out(), key_.loan(), &settings),
                "publish on", key_.text());
          declared_ = true;
        }) {}

  void put(const Payload& payload, Bytes attachment) override {
    if (!declared_ || process_is_exiting()) return;
    Lender lender;
    auto attached = lender.lend(attachment);
    z_publisher_put_options_t options;
    z_publisher_put_options_default(&options);
    options.attachment = attached.move();
    check(z_publisher_put(publisher_.loan(), lender.lend(payload).move(), &options), "publish on",
          key_.text());
  }

  bool has_subscribers() const override {
    z_matching_status_t status{};
    return declared_ && z_publisher_get_matching_status(publisher_.loan(), &status) == Z_OK &&
           status.matching;
  }

  bool had_subscribers() override {
    if (!declared_) return false;
    // Only on demand: Zenoh visits every listener whenever anything is declared.
    std::call_once(listening_, [this] {
      auto closure = make_closure<z_owned_closure_matching_status_t, const z_matching_status_t*>(
          [matching = matching_](const z_matching_status_t* status) {
            *matching = status->matching;
          });
      z_publisher_declare_background_matching_listener(publisher_.loan(), closure.move());
    });
    return *matching_;
  }

 private:
  Key key_;
  Owned<z_owned_publisher_t> publisher_;
  std::once_flag listening_;
  const std::shared_ptr<std::atomic<bool>> matching_ = std::make_shared<std::atomic<bool>>(false);
  std::atomic<bool> declared_{false};
  Connection::WhenOpen opening_;
};

/// Keeps its last messages, and serves them as Zenoh's advanced publisher does for rmw_zenoh.
class CachingSender final : public Sender {
 public:
  CachingSender(std::shared_ptr<Connection> connection, std::string_view key,
                const SenderOptions& options)
      : key_(key),
        options_(options),
        opening_(std::move(connection),
                 [this](const z_loaned_session_t* session) { declare(session); }) {}

  void put(const Payload& payload, Bytes attachment) override {
    if (process_is_exiting()) return;
    Message message{give(payload), give(attachment)};
    if (!declared_) {
      const std::lock_guard lock(mutex_);
      if (!declared_) {
        if (early_.size() == options_.history) early_.pop_front();
        return early_.push_back(std::move(message));
      }
    }
    send(message);
  }

  bool has_subscribers() const override {
    z_matching_status_t status{};
    return declared_ &&
           ze_advanced_publisher_get_matching_status(publisher_.loan(), &status) == Z_OK &&
           status.matching;
  }

  /// The cache is one.
  bool had_subscribers() override { return true; }

 private:
  struct Message {
    Owned<z_owned_bytes_t> payload, attachment;
  };

  void declare(const z_loaned_session_t* session) {
    ze_advanced_publisher_options_t settings;
    ze_advanced_publisher_options_default(&settings);
    settings.publisher_options = publisher_options(options_);
    settings.publisher_detection = true;
    ze_advanced_publisher_cache_options_default(&settings.cache);
    settings.cache.max_samples = options_.history;
    // Otherwise most of a large history is dropped on its way.
    settings.cache.congestion_control = Z_CONGESTION_CONTROL_BLOCK;
    if (options_.reliable) {
      settings.sample_miss_detection = {true, ZE_ADVANCED_PUBLISHER_HEARTBEAT_MODE_SPORADIC,
                                        heartbeat_period_ms};
    }
    check(ze_declare_advanced_publisher(session, publisher_.out(), key_.loan(), &settings),
          "publish on", key_.text());
    const std::lock_guard lock(mutex_);
    for (Message& message : early_) send(message);
    early_.clear();
    declared_ = true;
  }

  void send(Message& message) {
    ze_advanced_publisher_put_options_t options;
    ze_advanced_publisher_put_options_default(&options);
    options.put_options.attachment = message.attachment.move();
    check(ze_advanced_publisher_put(publisher_.loan(), message.payload.move(), &options),
          "publish on", key_.text());
  }

  Key key_;
  SenderOptions options_;
  Owned<ze_owned_advanced_publisher_t> publisher_;
  std::atomic<bool> declared_{false};
  std::mutex mutex_;
  std::deque<Message> early_;  // Published before the session opened.
  Connection::WhenOpen opening_;
};

}  // namespace

std::unique_ptr<Sender> make_sender(std::shared_ptr<Connection> connection, std::string_view key,
                                    const SenderOptions& options) {
  if (options.history == 0)
    return std::make_unique<PlainSender>(std::move(connection), key, options);
  return std::make_unique<CachingSender>(std::move(connection), key, options);
}

}  // namespace rozen::transport
