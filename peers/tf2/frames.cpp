#include "frames.hpp"

#include <tf2/buffer_core.hpp>

namespace {

struct Frames {
  using Message = geometry_msgs::msg::TransformStamped;
  static tf2::TimePoint at(std::int64_t time) { return tf2::TimePoint(tf2::Duration(time)); }

  void set(const Message& message, bool is_static) {
    buffer.setTransform(message, authority, is_static);
  }
  Message lookup(const std::string& target, const std::string& source, std::int64_t time) const {
    return buffer.lookupTransform(target, source, at(time));
  }
  Message lookup(const std::string& target, std::int64_t now, const std::string& source,
                 std::int64_t then, const std::string& fixed) const {
    return buffer.lookupTransform(target, at(now), source, at(then), fixed);
  }

  tf2::BufferCore buffer;
  const std::string authority = "bench";
};

}  // namespace

int main(int argc, char** argv) {
  return peers::run_program(argc, argv, bench::time_frames<Frames>);
}
