#include "transport/outlet.hpp"
#include "transport/sender.hpp"

namespace rozen::transport {
namespace {

class PlainSender final : public Sender {
 public:
  PlainSender(const std::shared_ptr<Connection>& connection, std::string_view key,
              const SenderOptions& options)
      : outlet_(key, options),
        opening_(connection, [this, has_lossless = connection->has_lossless](
                                 const z_loaned_session_t* session) {
          outlet_.declare(session, has_lossless);
          declared_ = true;
        }) {}

  void put(const Payload& payload, Bytes attachment) override {
    if (declared_) outlet_.put(payload, attachment);
  }

  bool has_subscribers() const override { return declared_ && outlet_.has_subscribers(); }

  bool had_subscribers() override {
    if (!declared_) return false;
    // Only on demand: Zenoh visits every listener whenever anything is declared.
    std::call_once(listening_, [this] {
      auto closure = make_closure<z_owned_closure_matching_status_t, const z_matching_status_t*>(
          [matching = matching_](const z_matching_status_t* status) {
            *matching = status->matching;
          });
      z_publisher_declare_background_matching_listener(outlet_.publisher(), closure.move());
    });
    return *matching_;
  }

 private:
  Outlet outlet_;
  std::once_flag listening_;
  const std::shared_ptr<std::atomic<bool>> matching_ = std::make_shared<std::atomic<bool>>(false);
  std::atomic<bool> declared_{false};
  Connection::WhenOpen opening_;
};

}  // namespace

std::unique_ptr<Sender> make_plain_sender(const std::shared_ptr<Connection>& connection,
                                          std::string_view key, const SenderOptions& options) {
  return std::make_unique<PlainSender>(connection, key, options);
}

}  // namespace rozen::transport
