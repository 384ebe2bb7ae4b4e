#include "inspect/key_access.hpp"

#include "endpoint/context_core.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"

namespace rozen::inspect {

transport::PlainSession plain_session(const Inspector& inspector) {
  return transport::PlainSession(inspector.link().shared().session);
}

bool poll_until(Inspector& inspector, const std::function<bool()>& done, Duration timeout) {
  const SteadyTime deadline = deadline_after(timeout);
  while (!done()) {
    if (inspector.is_interrupted() || SteadyClock::now() >= deadline) return false;
    inspector.spin_for(std::chrono::milliseconds(1));
  }
  return true;
}

std::vector<std::string> tokens_matching(Inspector& inspector, std::string_view pattern) {
  auto tokens = plain_session(inspector).tokens(std::string(pattern), 2 * router_timeout);
  const bool answered = poll_until(inspector, [&] { return is_ready(tokens); }, router_timeout);
  if (inspector.is_interrupted()) fail(ErrorCode::Closed, "cancelled");
  if (!answered)
    fail(ErrorCode::Timeout, "the Zenoh router did not answer within {} s", router_timeout.count());
  return tokens.get();
}

std::optional<Announced> read_graph_token(std::string_view token) {
  const std::size_t start = std::min(token.find("@ros2_lv/"), token.size());
  auto entity = wire::rmw_zenoh_format().parse_token(token.substr(start));
  if (!entity) return std::nullopt;
  return Announced{std::string(token.substr(0, start)), std::move(*entity)};
}

}  // namespace rozen::inspect
