#include "support/hurried_callback.hpp"

#include "support/report.hpp"

namespace rozen {
namespace {

thread_local int depth = 0;

}  // namespace

HurriedCallback::HurriedCallback() { ++depth; }
HurriedCallback::~HurriedCallback() { --depth; }
bool HurriedCallback::is_running() { return depth != 0; }

void HurriedCallback::refuse_to_wait() {
  if (!is_running()) return;
  fail(
      ErrorCode::InvalidArgument,
      "with low_latency, a subscription's or service's callback cannot wait for the network, as it "
      "holds up the thread that receives. A request that it made is still sent. Use call_async "
      "with then, or give the callback a group on another executor");
}

}  // namespace rozen
