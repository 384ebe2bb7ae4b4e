#include "transport/outlet.hpp"

#include "transport/bytes.hpp"

namespace rozen::transport {

void Outlet::declare(const z_loaned_session_t* session,
                     std::shared_ptr<std::atomic<bool>> has_lossless) {
  has_lossless_ = std::move(has_lossless);
  if (options_.lane == Lane::Lossless) *has_lossless_ = true;
  const auto declare_in = [&](Lane lane, Owned<z_owned_publisher_t>& publisher) {
    z_publisher_options_t settings;
    z_publisher_options_default(&settings);
    settings.reliability = options_.reliable ? Z_RELIABILITY_RELIABLE : Z_RELIABILITY_BEST_EFFORT;
    settings.congestion_control =
        lane == Lane::Lossless ? Z_CONGESTION_CONTROL_BLOCK : Z_CONGESTION_CONTROL_DROP;
    settings.priority = priority_of(lane);
    settings.allowed_destination = options_.reach_self ? Z_LOCALITY_ANY : Z_LOCALITY_REMOTE;
    check(z_declare_publisher(session, publisher.out(), key_.loan(), &settings), "publish on",
          key_.text());
  };
  declare_in(options_.lane, publisher_);
  if (options_.lane == Lane::Bulk) declare_in(Lane::Default, fallback_);
}

// There is one usable priority under the default, and what blocks there must have it to itself.
Lane Outlet::lane() const {
  return options_.lane == Lane::Bulk && *has_lossless_ ? Lane::Default : options_.lane;
}

void Outlet::put(const Payload& payload, Bytes attachment, const z_timestamp_t* time,
                 const z_source_info_t* source) {
  call_zenoh([&] {
    Lender lender;
    auto attached = lender.lend(attachment);
    z_publisher_put_options_t settings{.encoding = nullptr,
                                       .timestamp = time,
                                       .source_info = source,
                                       .attachment = attached.move()};
    const auto& publisher = lane() == options_.lane ? publisher_ : fallback_;
    const z_result_t result =
        z_publisher_put(publisher.loan(), lender.lend(payload).move(), &settings);
    if (result != Z_OK) check(result, "publish on", key_.text());
  });
}

bool Outlet::has_subscribers() const {
  z_matching_status_t status{};
  return z_publisher_get_matching_status(publisher_.loan(), &status) == Z_OK && status.matching;
}

}  // namespace rozen::transport
