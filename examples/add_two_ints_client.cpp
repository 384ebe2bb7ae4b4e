// Asks /add_two_ints for 2 + 3, as the client of demo_nodes_cpp does.

#include <iostream>
#include <rozen/example_interfaces/srv/add_two_ints.hpp>
#include <rozen/rozen.hpp>

using rozen::example_interfaces::srv::AddTwoInts;

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("add_two_ints_client");
  auto client = node.client<AddTwoInts>("add_two_ints");
  while (!client.wait_for_service(std::chrono::seconds(1)))
    node.logger().info("Waiting for the service");
  node.logger().info("Result of add_two_ints: ", client.call({.a = 2, .b = 3}).sum);
} catch (const rozen::Error& error) {
  std::cerr << "add_two_ints_client: " << error.what() << '\n';
  return 1;
}
