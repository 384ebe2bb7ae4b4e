#include "bridge/service_route.hpp"

#include "bridge/call.hpp"

namespace rozen::bridge {
namespace {

class ServiceRoute final : public Route {
 public:
  ServiceRoute(Course course, Mirrors& mirrors, Lingerers& lingerers)
      : course_(std::move(course)),
        lingerers_(lingerers),
        servers_(mirrors, course_.from.network->side, course_.to.model),
        clients_(mirrors, course_.to.network->side, course_.from.model) {}
  ~ServiceRoute() override { stop_serving(); }

  void follow(const Originals& servers, const Originals& clients) override {
    if (!servers.empty() && !queryable_) {
      queryable_ = course_.to.network->relay.serve(course_.to.key, call_forwarder(course_));
      // Afterwards: a cancel may be sent twice, but must not fall between the two.
      lingerers_.release(course_);
    }
    servers_.follow(servers);
    clients_.follow(clients);
    if (servers.empty()) stop_serving();
  }

 private:
  void stop_serving() {
    if (queryable_ && is_repeatable(course_.name()))
      lingerers_.keep(course_, std::move(queryable_));
    queryable_.reset();
  }

  const Course course_;
  Lingerers& lingerers_;
  Declared queryable_;
  MirrorSet servers_;
  MirrorSet clients_;
};

}  // namespace

void Lingerers::keep(const Course& course, Declared queryable) {
  const SteadyTime now = SteadyClock::now();
  kept_[{course.from.key, course.to.key}] = {course.from.network, std::move(queryable), now, now};
}

void Lingerers::release(const Course& course) { kept_.erase({course.from.key, course.to.key}); }

bool Lingerers::sweep() {
  const SteadyTime now = SteadyClock::now();
  for (auto& [keys, kept] : kept_) {
    if (!kept.servers->relay.connected()) kept.reachable = now;
  }
  std::erase_if(kept_, [&](const auto& entry) {
    return now - entry.second.reachable > server_patience ||
           now - entry.second.lost > router_patience;
  });
  return !kept_.empty();
}

std::unique_ptr<Route> open_service_route(Course course, Mirrors& mirrors, Lingerers& lingerers) {
  return std::make_unique<ServiceRoute>(std::move(course), mirrors, lingerers);
}

}  // namespace rozen::bridge
