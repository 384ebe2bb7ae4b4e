// Serves /add_two_ints, as the server of demo_nodes_cpp does.

#include <iostream>
#include <rozen/example_interfaces/srv/add_two_ints.hpp>
#include <rozen/rozen.hpp>

using rozen::example_interfaces::srv::AddTwoInts;

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("add_two_ints_server");
  auto service = node.service<AddTwoInts>("add_two_ints", [&](const AddTwoInts::Request& request) {
    node.logger().info("Incoming request a: ", request.a, " b: ", request.b);
    AddTwoInts::Response response;
    if (__builtin_add_overflow(request.a, request.b, &response.sum))
      throw std::overflow_error("the sum does not fit in 64 bits");
    return response;
  });
  context.spin_until_signal();
} catch (const rozen::Error& error) {
  std::cerr << "add_two_ints_server: " << error.what() << '\n';
  return 1;
}
