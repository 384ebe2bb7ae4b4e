#include "node/clock_core.hpp"
#include "node/node_core.hpp"
#include "rozen/tf2_msgs/msg/tf_message.hpp"
#include "tf/buffer_core.hpp"

namespace rozen::tf {
namespace {

using tf2_msgs::msg::TFMessage;

/// A node shows its core only to what derives from a handle.
struct NodeAccess : Handle {
  static node::NodeCore& core_of(const Node& node) {
    node::NodeCore& (Handle::* const get)() const = &NodeAccess::core<node::NodeCore>;
    return (node.*get)();
  }
};

class ListenerCore final : public endpoint::Closable {
 public:
  ListenerCore(node::NodeCore& node, const Buffer& buffer)
      : buffer_(buffer),
        jumps_(node.clock.core()->listen([buffer, clock = node.clock](Time, const TimeJump* jump) {
          if (jump != nullptr) buffer.contents().jump(jump->before, clock);
        })),
        moving_(subscribe(node, false)),
        static_(subscribe(node, true)) {}

  void interrupt() noexcept override { buffer_.contents().interrupt(); }
  void close() noexcept override {
    buffer_.contents().close();
    moving_.close();
    static_.close();
  }

 private:
  RawSubscription subscribe(node::NodeCore& node, bool is_static) const {
    // Deeper than tf2's 100: all static broadcasters answer at once, and none repeats itself.
    constexpr std::size_t depth = 10'000;
    // Not on the executor, so that a callback can wait for a transform.
    return node.subscribe(
        is_static ? "/tf_static" : "/tf", EndpointType::of(codec_of<TFMessage>),
        sample_callback<TFMessage>([buffer = buffer_, is_static](const TFMessage& message) mutable {
          buffer.add(message.transforms, is_static);
        }),
        {.qos = is_static ? Qos::latched(depth) : Qos::keep_last(depth),
         .queue_bytes = std::size_t{32} << 20,
         .group = node.context->background()});
  }

  const Buffer buffer_;
  const std::shared_ptr<void> jumps_;
  RawSubscription moving_;
  RawSubscription static_;
};

Handle listen(node::NodeCore& node, const Buffer& buffer) {
  return node.adopt<Handle>(std::make_shared<ListenerCore>(node, buffer));
}

}  // namespace

Listener::Listener(Node& node, const BufferOptions& options)
    : Buffer(options), Handle(listen(NodeAccess::core_of(node), *this)) {}

}  // namespace rozen::tf
