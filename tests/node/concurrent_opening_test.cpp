#include <barrier>
#include <future>

#include "node/network.hpp"
#include "rozen/std_srvs/srv/trigger.hpp"

namespace rozen::test {
namespace {

using std_srvs::srv::Trigger;

constexpr int rounds = 600;

struct OpeningAtOnce : Network {
  static auto on_two_threads(const auto& open) {
    std::barrier start(2);
    const auto together = [&] {
      start.arrive_and_wait();
      return open();
    };
    auto other = std::async(std::launch::async, together);
    return std::array{together(), other.get()};
  }

  Context remote{options()};
  Node far = remote.node("far");
};

TEST_F(OpeningAtOnce, ClientsOfOneServiceFindItsServer) {
  for (int round = 0; round < rounds; ++round) {
    const std::string name = "s" + std::to_string(round);
    const Service service =
        far.service<Trigger>(name, [](const Trigger::Request&) { return Trigger::Response(); });
    for (auto& client : on_two_threads([&] { return node.client<Trigger>(name); }))
      ASSERT_TRUE(client.wait_for_service(patience)) << name;
  }
}

}  // namespace
}  // namespace rozen::test
