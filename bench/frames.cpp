#include "frames.hpp"

#include "rozen/tf.hpp"

namespace {

struct Frames {
  using Message = rozen::tf::TransformStamped;
  static rozen::Time at(std::int64_t time) { return rozen::Time(rozen::Duration(time)); }

  void set(const Message& message, bool is_static) { buffer.add({&message, 1}, is_static); }
  Message lookup(const std::string& target, const std::string& source, std::int64_t time) const {
    return buffer.lookup(target, source, at(time));
  }
  Message lookup(const std::string& target, std::int64_t now, const std::string& source,
                 std::int64_t then, const std::string& fixed) const {
    return buffer.lookup(target, at(now), source, at(then), fixed);
  }

  rozen::tf::Buffer buffer;
};

}  // namespace

int main(int argc, char** argv) {
  return peers::run_program(argc, argv, bench::time_frames<Frames>);
}
