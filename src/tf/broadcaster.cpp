#include <map>
#include <mutex>
#include <ranges>

#include "rozen/node.hpp"
#include "rozen/tf2_msgs/msg/tf_message.hpp"
#include "tf/rules.hpp"

namespace rozen::tf {
namespace {

using tf2_msgs::msg::TFMessage;

class BroadcasterCore final : public endpoint::Closable {
 public:
  BroadcasterCore(Node& node, bool is_static)
      : is_static_(is_static),
        publisher_(
            node.publisher<TFMessage>(is_static ? "/tf_static" : "/tf",
                                      {.qos = is_static ? Qos::latched() : Qos::keep_last(100)})) {}

  void close() noexcept override { publisher_.close(); }

  void send(std::span<const TransformStamped> transforms) {
    for (const TransformStamped& transform : transforms) {
      if (const std::string flaw = flaw_of(transform); !flaw.empty())
        refuse(ErrorCode::BadValue, transform, flaw);
    }
    if (!is_static_) return publisher_.publish(TFMessage{{std::from_range, transforms}});

    // A late listener gets only the last message, so each repeats all.
    const std::lock_guard lock(mutex_);
    for (const TransformStamped& transform : transforms)
      kept_[std::string(plain_name(transform.child_frame_id))] = transform;
    publisher_.publish(TFMessage{{std::from_range, kept_ | std::views::values}});
  }

 private:
  const bool is_static_;
  Publisher<TFMessage> publisher_;
  std::mutex mutex_;
  std::map<std::string, TransformStamped> kept_;
};

}  // namespace

Broadcaster::Broadcaster(Node& node, bool is_static)
    : Handle(std::make_shared<BroadcasterCore>(node, is_static)) {}

void Broadcaster::send(std::span<const TransformStamped> transforms) {
  core<BroadcasterCore>().send(transforms);
}

}  // namespace rozen::tf
