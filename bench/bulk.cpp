// Times the ways to get at a large payload: `memcpy` of all of it, and reading a point cloud as a
// `view` or by `copy`. With `slice=BYTES` the payload arrives in pieces.

#include <algorithm>
#include <cstring>
#include <memory>

#include "operation.hpp"
#include "rozen/codec.hpp"
#include "rozen/sensor_msgs/msg/point_cloud2.hpp"

namespace {

using bench::Arguments;
using bench::Buffer;
using rozen::sensor_msgs::msg::PointCloud2;

Buffer time_memcpy(const Arguments& arguments, const Buffer& bytes) {
  Buffer copy(bytes.size());
  bench::print_time(arguments, [&] {
    std::memcpy(copy.data(), bytes.data(), bytes.size());
    bench::escape(copy);
  });
  return copy;
}

/// As the transport hands it over: with an owner, and each slice in memory of its own.
rozen::Payload as_received(const Buffer& bytes, std::size_t slice_size) {
  struct Pieces {
    std::vector<Buffer> buffers;
    std::vector<rozen::Bytes> slices;
  };
  const auto pieces = std::make_shared<Pieces>();
  for (rozen::Bytes rest(bytes); !rest.empty();) {
    const rozen::Bytes slice = rest.first(std::min(slice_size, rest.size()));
    pieces->slices.emplace_back(pieces->buffers.emplace_back(slice.begin(), slice.end()));
    rest = rest.subspan(slice.size());
  }
  return {pieces->slices, pieces};
}

template <class Cloud>
Buffer time_reading(const Arguments& arguments, const Buffer& bytes) {
  const rozen::Payload payload =
      as_received(bytes, arguments.find("slice") ? arguments.integer("slice") : bytes.size());
  Cloud cloud;
  bench::print_time(arguments, [&] {
    rozen::decode(payload, cloud);
    bench::escape(cloud.header.stamp.sec + cloud.data[cloud.data.size() - 1]);
  });
  return rozen::encode(cloud);
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run_operation(argc, argv, [](const Arguments& arguments, const Buffer& bytes) {
    const std::string operation = arguments.text("operation");
    if (operation == "memcpy") return time_memcpy(arguments, bytes);
    if (operation == "view") return time_reading<PointCloud2::View>(arguments, bytes);
    if (operation == "copy") return time_reading<PointCloud2>(arguments, bytes);
    arguments.refuse("operation");
  });
}
